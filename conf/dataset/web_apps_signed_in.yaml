# @package _global_
# The same apps, with each episode starting after signing in
defaults: [web_apps, _self_]
dataset:
  name: web_apps_signed_in
  signed_in: true
