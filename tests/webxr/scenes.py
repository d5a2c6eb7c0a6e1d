"""Scenes of flat-coloured shapes, whose pixels and labels are known."""

COLOURS = {
    "own": (255, 0, 0),
    "delegated": (0, 255, 0),
    "inert": (0, 0, 255),
    "half_hidden": (255, 255, 0),
    "hidden": (255, 0, 255),
    "wall": (0, 255, 255),
    "hover_only": (255, 255, 255),
}
VERDICTS = dict.fromkeys(("own", "delegated", "half_hidden"), "interactable") | {
    "inert": "scenery",
    "wall": "scenery",
    "hover_only": "undecided",
}
PLACES = {
    "own": (-1.5, 1.6, -3),
    "delegated": (-0.6, 2.3, -3),
    "inert": (-0.6, 1.0, -3),
    "half_hidden": (1.3, 2.3, -3),
    "hidden": (0.9, 1.2, -2.3),
    "wall": (0.9, 1.0, -2),
    "hover_only": (-1.5, 2.4, -3),
}
SIZES = {"wall": (1.4, 2.1, 0.02), "hidden": (0.15, 0.15, 0.15)}


LASERS = "".join(
    f'<a-entity laser-controls="hand: {hand}" raycaster="objects: .target"></a-entity>' for hand in ("left", "right")
)


def aframe(version="1.7.1", player=LASERS, more=""):
    """The wall is no target, so a ray passes through it to what it hides. The inert box spins."""
    shapes = []
    for name, colour in COLOURS.items():
        width, height, depth = SIZES.get(name, (0.5, 0.5, 0.5))
        spin = 'animation="property: rotation; to: 0 360 0; loop: true; dur: 9000; easing: linear"' * (name == "inert")
        # A gaze that dwells can't be pretended, so there the label of a moving box would stay undecided.
        spin = spin if player == LASERS else ""
        shapes.append(
            f'<a-box id="{name}" class="{"" if name == "wall" else "target"}" width="{width}" height="{height}" '
            f'depth="{depth}" position="{" ".join(map(str, PLACES[name]))}" {spin} '
            f'material="shader: flat; color: rgb{colour}"></a-box>'
        )
    return f"""<script src="https://aframe.io/releases/{version}/aframe.min.js"></script>
<body><a-scene background="color: black">{"".join(shapes)}{player}</a-scene><p id="said"></p>
<script>
  const get = (id) => document.getElementById(id);
  get("own").addEventListener("click", () => (get("own").object3D.position.z -= 0.01));
  get("inert").addEventListener("click", () => {{}});
  get("hidden").addEventListener("click", () => (get("said").textContent += "hidden"));
  get("half_hidden").addEventListener("click", () => fetch("/index.html"));
  get("hover_only").addEventListener("mouseenter", () => get("hover_only").setAttribute("material", "opacity", 0.999));
  get("hover_only").addEventListener("mouseleave", () => get("hover_only").setAttribute("material", "opacity", 1));
  document.querySelector("a-scene").addEventListener("click", (event) => {{
    if (event.target.id === "delegated") get("said").textContent += "delegated";
  }});
  {more}
</script>"""


def three():
    """No VR button, hands in a rig that is turned and moved, and one handler on the controller for all."""
    shapes = [[name, colour, PLACES[name], SIZES.get(name, (0.5, 0.5, 0.5))] for name, colour in COLOURS.items()]
    return f"""<body style="margin: 0"><p id="said"></p><script type="module">
import * as THREE from "https://unpkg.com/three@0.149.0/build/three.module.js";
const renderer = new THREE.WebGLRenderer({{ antialias: true }}), scene = new THREE.Scene(), targets = [];
const camera = new THREE.PerspectiveCamera(), rig = new THREE.Group(), hand = renderer.xr.getController(0);
document.body.append(renderer.domElement);
scene.add(rig.add(camera, hand));
rig.position.x = 0.1;
rig.rotation.y = 0.1;
for (const [name, colour, place, size] of {str(shapes).replace("(", "[").replace(")", "]")}) {{
  const material = new THREE.MeshBasicMaterial({{ color: `rgb(${{colour}})` }});
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), material);
  mesh.name = name;
  mesh.position.set(...place);
  scene.add(mesh);
  if (name !== "wall") targets.push(mesh);
}}
function pointedAt() {{
  const caster = new THREE.Raycaster();
  caster.ray.origin.setFromMatrixPosition(hand.matrixWorld);
  caster.ray.direction.set(0, 0, -1).transformDirection(hand.matrixWorld);
  return caster.intersectObjects(targets)[0]?.object;
}}
hand.addEventListener("selectstart", () => {{
  const mesh = pointedAt();
  if (mesh?.name === "own") mesh.position.z -= 0.01;
  if (["delegated", "hidden"].includes(mesh?.name)) said.textContent += mesh.name;
  if (mesh?.name === "half_hidden") new Audio().play();
}});
renderer.setAnimationLoop(() => {{
  scene.getObjectByName("hover_only").material.opacity = pointedAt()?.name === "hover_only" ? 0.9 : 1;
  renderer.render(scene, camera);
}});
</script>"""
