# Orienter without the store page and the summary of the view
defaults: [orienter]
ablation: {of: orienter, name: without context}
context: false
