# A retired name that Google answers with Gemini 3.6 Flash: the same as gemini-3.6-flash
defaults: [gemini, _self_]
model: gemini-3.6-flash
price: {input: 1.5, output: 7.5, cached_input: 0.15}
