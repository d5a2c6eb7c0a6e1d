# The paper's own figures. They come from other data and models than any entry, and are never ranked with one.
citation: 'Feng et al., MUD: Towards a Large-Scale and Noise-Filtered UI Dataset for Modern Style UI Modeling.'
tables:
- title: 'MUD, Table 2: element detection'
  beside: {metric: element_ap}
  note: AP at IoU 0.5 on MUD's test set, in percent.
  header: [class, count, trained on Rico, trained on MUD]
  rows:
  - [Button, 9552, 63.4, 75.3]
  - [Checkbox, 1151, 75.5, 84.6]
  - [EditText, 2547, 63.5, 75.0]
  - [Image, 17843, 72.4, 81.9]
  - [Radiobutton, 499, 57.2, 68.3]
  - [Spinner, 255, 65.3, 79.1]
  - [Switch, 176, 79.3, 91.5]
  - [Textview, 37946, 80.5, 90.7]
  - [Togglebutton, 96, 88.6, 93.7]
  - [Average, '', 71.7, 82.2]
- title: 'MUD, Figure 5: activity coverage'
  beside: {metric: activity_coverage}
  note: Fractions, on 30 apps for 15 minutes each. These are the figures that the text gives; it gives none for DroidBot.
    The ablations are worked out from the stated gains of 5 and 11 points.
  header: [explorer, coverage]
  rows:
  - [LLM explorer, 0.6]
  - [no role, 0.55]
  - [no primitives, 0.49]
  - [Humanoid, 0.43]
  - [Monkey, 0.32]
