// The app's renderer. It draws only when a picture is wanted, and can draw each object in a colour that is its number.
const LEAST_OPACITY = 0.3;
let renderer, scene, camera, eyes;
let mode = "idle"; // or "picture", or "ids"
let afterRender = null;
let numberOf = () => 0;
let drawnId = [0, 0, 0, 0];

const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  // Smoothing would mix two objects' numbers along their edge.
  return getContext.call(this, kind, kind.includes("webgl") ? { ...options, antialias: false } : options);
};

function withIdOutput(source) {
  const output = /\bout\s+(?:\w+p\s+)?vec4\s+(\w+)\s*;/.exec(source)?.[1] ?? "gl_FragColor";
  return `${source.replace(/\bvoid\s+main\s*\(/g, "void appMain(")}
uniform mediump vec4 guibenchId;
void main() {
  appMain();
  if (guibenchId.b > 0.0) {
    if (${output}.a < guibenchId.a) discard;
    ${output} = vec4(guibenchId.rg, 1.0, 1.0);
  }
}`;
}

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  const { shaderSource, clear, clearColor, getParameter, getExtension } = prototype;
  const isApps = (gl) => gl === renderer?.getContext();
  prototype.shaderSource = function (shader, source) {
    const isFragment = this.getShaderParameter(shader, this.SHADER_TYPE) === this.FRAGMENT_SHADER;
    shaderSource.call(this, shader, isFragment && isApps(this) ? withIdOutput(source) : source);
  };
  prototype.clearColor = function (...colour) {
    this.background = colour;
    clearColor.apply(this, colour);
  };
  prototype.clear = function (parts) {
    if (mode === "idle" && isApps(this)) return;
    if (mode === "ids") clearColor.call(this, 0, 0, 0, 1);
    clear.call(this, parts);
    if (mode === "ids") clearColor.apply(this, this.background ?? [0, 0, 0, 0]);
  };
  // The headset asks for these in every frame, and each answer would wait for the graphics process.
  prototype.getParameter = function (name) {
    if (name === this.COLOR_CLEAR_VALUE) return new Float32Array(this.background ?? 4);
    if (name === this.DEPTH_CLEAR_VALUE) return 1;
    return name === this.STENCIL_CLEAR_VALUE ? 0 : getParameter.call(this, name);
  };
  const hookDraws = (owner, context) => {
    for (const name of Object.keys(owner).filter((key) => /^(multiD|d)raw(Arrays|Elements)/.test(key))) {
      const draw = owner[name];
      owner[name] = function (...given) {
        const gl = context ?? this;
        if (mode !== "ids") return draw.apply(this, given);
        const program = gl.getParameter(gl.CURRENT_PROGRAM);
        const place = (program.idPlace ??= gl.getUniformLocation(program, "guibenchId"));
        const blends = gl.isEnabled(gl.BLEND);
        gl.uniform4f(place, drawnId[0], drawnId[1], 1, blends ? LEAST_OPACITY : -1);
        gl.disable(gl.BLEND);
        draw.apply(this, given);
        if (blends) gl.enable(gl.BLEND);
        gl.uniform4f(place, 0, 0, 0, 0);
      };
    }
  };
  hookDraws(prototype);
  prototype.getExtension = function (name) {
    const extension = getExtension.call(this, name);
    if (extension && !extension.isHooked && ["ANGLE_instanced_arrays", "WEBGL_multi_draw"].includes(name)) {
      for (const key in extension) if (typeof extension[key] === "function") extension[key] = extension[key];
      hookDraws(extension, this);
      extension.isHooked = true;
    }
    return extension;
  };
}

function adopt(found) {
  if (renderer?.xr.isPresenting || found.isAdopted) return;
  found.isAdopted = true;
  renderer = found;
  const { render, renderBufferDirect } = found;
  // Asking an old three.js for the eyes would move them.
  after(found.xr, "getCamera", (answer) => (eyes = answer));
  found.renderBufferDirect = function (eye, world, geometry, material, object, group) {
    // Without stereo, the second eye has no width.
    if (mode === "idle" || eye.viewport?.z === 0) return;
    if (mode === "ids") {
      const number = numberOf(object);
      drawnId = [(number & 255) / 255, (number >> 8) / 255];
    }
    renderBufferDirect.call(this, eye, world, geometry, material, object, group);
  };
  found.render = function (world, eye) {
    render.call(this, world, eye);
    if (!world.isScene || !eye.isPerspectiveCamera || mode === "ids" || found !== renderer) return;
    // Of several scenes, such as a loading screen's, the fullest is the app's.
    if (world !== scene && scene && world.children.length < scene.children.length) return;
    [scene, camera] = [world, eye];
    const waiting = afterRender;
    afterRender = null;
    waiting?.(() => render.call(this, world, eye));
  };
}
window.__THREE_DEVTOOLS__ = new EventTarget();
listen.call(__THREE_DEVTOOLS__, "observe", ({ detail }) => detail.renderBufferDirect && adopt(detail));

/** One frame: its picture as a data URL, and each pixel's number under `numbers`, top row first. Either is optional. */
async function draw(wantsPicture, numbers) {
  const drawn = {};
  mode = wantsPicture ? "picture" : "idle";
  afterRender = (again) => {
    const gl = renderer.getContext();
    const { width, height } = gl.canvas;
    Object.assign(drawn, { width, height, picture: wantsPicture ? gl.canvas.toDataURL() : null });
    if (!numbers) return;
    const shadows = renderer.shadowMap.autoUpdate;
    [mode, numberOf, renderer.shadowMap.autoUpdate] = ["ids", numbers, false];
    renderer.clear();
    again();
    renderer.shadowMap.autoUpdate = shadows;
    const bytes = new Uint8Array(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    drawn.ids = new Uint16Array(width * height);
    for (let y = 0, from = 0; y < height; y++) {
      for (let to = (height - 1 - y) * width, end = to + width; to < end; to++, from += 4) {
        drawn.ids[to] = bytes[from] | (bytes[from + 1] << 8);
      }
    }
    mode = "idle";
  };
  await tick(10);
  [mode, afterRender] = ["idle", null];
  if (!drawn.width) throw new Error(`guibench: it has stopped drawing${errors.length ? ` (${errors.at(-1)})` : ""}`);
  return drawn;
}
