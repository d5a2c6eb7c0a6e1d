# Google's Gemini 3.6 Flash, at its list price from January 2027
defaults: [gemini, _self_]
model: gemini-3.6-flash
price: {input: 1.5, output: 7.5, cached_input: 0.15}
