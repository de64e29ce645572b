// What the checks share. Every canvas is SIZE pixels square, and a pixel's y counts from the bottom.
const SIZE = 16;

function report(line) {
  document.getElementById('report').textContent += `${line}\n`;
}

/** Runs each check on a new context, and reports one line for it. */
function run(kind, checks) {
  for (const [name, check] of Object.entries(checks)) {
    try {
      const canvas = Object.assign(document.createElement('canvas'), {width: SIZE, height: SIZE});
      const gl = canvas.getContext(kind, {antialias: false, stencil: true});
      if (!gl) throw new Error('no context');
      const renderer = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
      if (!renderer.includes('Bromo')) throw new Error(`runs on ${renderer}`);
      check(gl);
      const error = gl.getError();
      if (error) throw new Error(`GL error ${error}`);
      gl.getExtension('WEBGL_lose_context').loseContext();
      report(`${kind} ${name}: ok`);
    } catch (error) {
      report(`${kind} ${name}: ${error.message}`);
    }
  }
}

/** The vertex shader's input "corner" reads a strip that covers the canvas. */
function use(gl, vertex, fragment, beforeLinking = () => {}) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.bindAttribLocation(program, 0, 'corner');
  beforeLinking(program);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 1, -1, -1, 1, 1, 1]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  return program;
}

function cover(gl) {
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}

function expectValues(actual, expected, tolerance, where) {
  if (!expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance)) {
    throw new Error(`${where} is ${actual.join()}, not ${expected.join()}`);
  }
}

/** The model gives each pixel's four channels, from 0 to 1. */
function expectPixels(gl, model) {
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  for (let i = 0; i < SIZE * SIZE; i++) {
    const [x, y] = [i % SIZE, Math.floor(i / SIZE)];
    expectValues(pixels.subarray(4 * i, 4 * i + 4), model(x, y).map(value => 255 * value), 1, `pixel ${x},${y}`);
  }
}
