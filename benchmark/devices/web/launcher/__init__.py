"""The script that an app's own Python runs. It has this folder to itself, since its neighbours would hide modules."""
