# APE-L_D, the Orienter paper's grounder, in its own environment: see docs/models.md
_target_: benchmark.models.Ape
python: ???  # the interpreter of APE's environment
repository: ???  # a checkout of github.com/shenyunhang/APE
checkpoint: ???  # APE-L_D's model_final.pth; four other models' files have that name too
config: configs/LVISCOCOCOCOSTUFF_O365_OID_VGR_SA1B_REFCOCO_GQA_PhraseCut_Flickr30k/ape_deta/ape_deta_vitl_eva02_clip_vlf_lsj1024_cp_16x4_1080k.py
threshold: 0.1
max_boxes: 10  # for each description
overrides: []  # for APE's own config, such as model.model_vision.backbone.net.xattn=True
device: ${device}
