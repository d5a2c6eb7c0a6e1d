# A stand-in: OCR's text, controls found by their edges, and DETR's objects, matched by text, kind, colour and place
_target_: baselines.grounding.Regions
model: facebook/detr-resnet-50
text_model: sentence-transformers/all-MiniLM-L6-v2
threshold: 0.05
max_boxes: 30  # for a bare kind such as "icon"; any other description has at most 3
revision: null
device: ${device}
