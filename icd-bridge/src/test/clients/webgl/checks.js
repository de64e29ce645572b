const VERTEX_1 = `attribute vec2 corner; uniform float depth; varying vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, depth, 1); }`;
const VERTEX_2 = `#version 300 es
  in vec2 corner; out vec2 uv;
  void main() { uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }`;

const centre = x => (x + 0.5) / SIZE;
const fragment1 = text => `precision highp float; varying vec2 uv; ${text}`;
const fragment2 = text => `#version 300 es\nprecision highp float; ${text}`;

run('webgl', {
  interpolation(gl) {
    use(gl, VERTEX_1, fragment1('void main() { gl_FragColor = vec4(uv, gl_FragCoord.y / 16.0, 1); }'));
    cover(gl);
    expectPixels(gl, (x, y) => [centre(x), centre(y), centre(y), 1]);
  },

  mipmaps(gl) {
    use(gl, VERTEX_1, fragment1('uniform sampler2D image; void main() { gl_FragColor = texture2D(image, uv); }'));
    // Three of each four columns are white, and only the second level down mixes all four.
    const texels = Uint8Array.from({length: 64 * 64}, (_, i) => i % 4 ? 255 : 0);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 64, 64, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, texels);
    gl.generateMipmap(gl.TEXTURE_2D);
    cover(gl);
    expectPixels(gl, () => [0.75, 0.75, 0.75, 1]);
  },

  depthStencilAndBlending(gl) {
    const program = use(gl, VERTEX_1, fragment1('uniform vec4 colour; void main() { gl_FragColor = colour; }'));
    const draw = (depth, colour) => {
      gl.uniform1f(gl.getUniformLocation(program, 'depth'), depth);
      gl.uniform4fv(gl.getUniformLocation(program, 'colour'), colour);
      cover(gl);
    };
    [gl.DEPTH_TEST, gl.SCISSOR_TEST].forEach(test => gl.enable(test));
    draw(0, [1, 0, 0, 1]);
    draw(0.5, [0, 1, 0, 1]);
    gl.scissor(0, 0, 5, 9);
    gl.clearStencil(3);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    gl.disable(gl.SCISSOR_TEST);
    [gl.STENCIL_TEST, gl.BLEND].forEach(test => gl.enable(test));
    gl.stencilFunc(gl.EQUAL, 3, 0xFF);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    draw(-0.5, [0, 0, 1, 0.25]);
    expectPixels(gl, (x, y) => x < 5 && y < 9 ? [0.75, 0, 0.25, 1] : [1, 0, 0, 1]);
  },
});

run('webgl2', {
  instancesAndUniformBlocks(gl) {
    use(gl, `#version 300 es
      in vec2 corner; uniform Palette { vec4 colours[4]; }; flat out vec4 stripe;
      void main() {
        stripe = colours[gl_InstanceID];
        gl_Position = vec4((corner.x - 3.0 + 2.0 * float(gl_InstanceID)) / 4.0, corner.y, 0, 1);
      }`, fragment2('flat in vec4 stripe; out vec4 colour; void main() { colour = stripe; }'));
    const colours = [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0.2, 0.4, 0.6, 1]];
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array(colours.flat()), gl.STATIC_DRAW);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, 4);
    expectPixels(gl, x => colours[x >> 2]);
  },

  volumeTextures(gl) {
    use(gl, VERTEX_2, fragment2(`uniform highp sampler3D volume; in vec2 uv; out vec4 colour;
      void main() { colour = texture(volume, vec3(0.5, 0.5, 0.25 + uv.x / 2.0)); }`));
    gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
    const texels = new Uint8Array([255, 0, 0, 255, 0, 255, 0, 255]);
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGBA8, 1, 1, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    cover(gl);
    expectPixels(gl, x => [1 - centre(x), centre(x), 0, 1]);
  },

  multisampling(gl) {
    // The edge halves a column of pixels, with two of the four standard samples on each side.
    use(gl, `#version 300 es
      in vec2 corner; void main() { gl_Position = vec4(min(corner.x, 1.0 / 16.0), corner.y, 0, 1); }`,
    fragment2('out vec4 colour; void main() { colour = vec4(1); }'));
    const samples = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, samples);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8, SIZE, SIZE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, samples);
    cover(gl);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.blitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    expectPixels(gl, x => Array(4).fill(x < 8 ? 1 : x > 8 ? 0 : 0.5));
  },

  transformFeedback(gl) {
    use(gl, `#version 300 es
      in vec2 corner; out vec3 captured;
      void main() { captured = vec3(3.0 * corner, gl_VertexID); gl_Position = vec4(0); gl_PointSize = 1.0; }`,
    fragment2('void main() {}'),
    program => gl.transformFeedbackVaryings(program, ['captured'], gl.INTERLEAVED_ATTRIBS));
    const captured = new Float32Array(12);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, captured, gl.STATIC_READ);
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArrays(gl.POINTS, 0, 4);
    gl.endTransformFeedback();
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, captured);
    expectValues(captured, [-3, -3, 0, 3, -3, 1, -3, 3, 2, 3, 3, 3], 0, 'the buffer');
  },
});
