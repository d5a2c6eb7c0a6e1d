# Xianyu's components alone, as the Orienter paper runs it
defaults: [xianyu]
ablation: {of: xianyu, name: without text}
ocr: null
