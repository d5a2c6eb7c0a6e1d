# The LLM explorer without its role
defaults: [llm_explorer]
ablation: {of: llm_explorer, name: without role}
role: false
