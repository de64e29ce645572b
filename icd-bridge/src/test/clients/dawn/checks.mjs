// A compute pass and a render pass through Dawn. Prints the adapter's name, then one line a check.
import assert from 'node:assert/strict';
import {create, globals} from 'webgpu';

const {GPUBufferUsage: Buffers, GPUMapMode, GPUTextureUsage: Textures} = globals;

/** Submits the commands, and returns the bytes that they copied into the buffer that they were given. */
async function read(device, size, record) {
  const result = device.createBuffer({size, usage: Buffers.MAP_READ | Buffers.COPY_DST});
  const encoder = device.createCommandEncoder();
  record(encoder, result);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return result.getMappedRange().slice(0);
}

async function compute(device) {
  const module = device.createShaderModule({code: `
    @group(0) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;

    @compute @workgroup_size(50) fn main(@builtin(global_invocation_id) id: vec3u) {
      var steps = 0u;
      for (var n = id.x + 1; n != 1; steps++) {
        n = select(3 * n + 1, n / 2, n % 2 == 0);
      }
      atomicAdd(&counts[steps % arrayLength(&counts)], 1);
    }`});
  const expected = new Uint32Array(37);
  for (let first = 1; first <= 1000; first++) {
    let steps = 0;
    for (let n = first; n !== 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    expected[steps % expected.length]++;
  }
  const pipeline = device.createComputePipeline({layout: 'auto', compute: {module}});
  const buffer = device.createBuffer({size: expected.byteLength, usage: Buffers.STORAGE | Buffers.COPY_SRC});
  const entries = [{binding: 0, resource: {buffer}}];
  const counts = await read(device, buffer.size, (encoder, result) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries}));
    pass.dispatchWorkgroups(20);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, result, 0, buffer.size);
  });
  assert.deepEqual(new Uint32Array(counts), expected);
}

/** A triangle with a gradient covers the upper left half; a second one, behind it, covers everything. */
async function render(device) {
  const side = 64;
  const size = [side, side];
  const module = device.createShaderModule({code: `
    struct Corner { @builtin(position) position: vec4f, @location(0) colour: vec4f }

    @vertex fn vertex(@builtin(vertex_index) i: u32, @builtin(instance_index) layer: u32) -> Corner {
      let uv = vec2f(f32(i & 1), f32(i >> 1)) * select(2, 64.5 / 64, layer == 0);
      let colour = select(vec4f(0, 0, 1, 1), vec4f(uv, 0, 1), layer == 0);
      return Corner(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, f32(layer + 1) / 4, 1), colour);
    }

    @fragment fn fragment(corner: Corner) -> @location(0) vec4f { return corner.colour; }`});
  const target = device.createTexture({size, format: 'rgba8unorm', usage: Textures.RENDER_ATTACHMENT | Textures.COPY_SRC});
  const depth = device.createTexture({size, format: 'depth24plus', usage: Textures.RENDER_ATTACHMENT});
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: {module},
    fragment: {module, targets: [{format: target.format}]},
    depthStencil: {format: depth.format, depthWriteEnabled: true, depthCompare: 'less'},
  });
  const pixels = new Uint8Array(await read(device, 4 * side * side, (encoder, buffer) => {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{view: target.createView(), loadOp: 'clear', storeOp: 'store'}],
      depthStencilAttachment: {view: depth.createView(), depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'discard'},
    });
    pass.setPipeline(pipeline);
    pass.draw(3, 2);
    pass.end();
    encoder.copyTextureToBuffer({texture: target}, {buffer, bytesPerRow: 4 * side}, size);
  }));
  pixels.forEach((actual, i) => {
    const [x, y] = [(i >> 2) % side, Math.floor(i / 4 / side)];
    const expected = 255 * (x + y < side ? [(x + 0.5) / side, (y + 0.5) / side, 0, 1] : [0, 0, 1, 1])[i % 4];
    assert.ok(Math.abs(actual - expected) <= 1, `channel ${i % 4} of pixel ${x},${y} is ${actual}, not ${expected}`);
  });
}

const gpu = create(['backend=vulkan']);
const adapter = await gpu.requestAdapter();
assert.ok(adapter, 'no Vulkan adapter');
console.log(adapter.info.device);
const device = await adapter.requestDevice();
for (const check of [compute, render]) {
  await check(device);
  console.log(`${check.name}: ok`);
}
device.destroy();
