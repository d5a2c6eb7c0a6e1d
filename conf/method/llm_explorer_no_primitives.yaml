# The LLM explorer without action primitives: actions are taken from free text
defaults: [llm_explorer]
ablation: {of: llm_explorer, name: without primitives}
primitives: false
