"""Compute, mipmaps and anisotropy through wgpu-py. Prints the adapter's name, then one line a check."""

import sys

import numpy as np
import wgpu

SIZE = 16
SAMPLING = """
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;

@vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}

@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureSample(image, filtering, at.xy * vec2f%s / vec2f(textureDimensions(image)));
}
"""
SUMS = """
@group(0) @binding(0) var<storage, read_write> values: array<u32>;
var<workgroup> partial: array<u32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) i: u32) {
    partial[i] = values[id.x];
    for (var step = 1u; step < 64; step *= 2) {
        workgroupBarrier();
        let before = select(0, partial[(i - step) % 64], i >= step);
        workgroupBarrier();
        partial[i] += before;
    }
    values[id.x] = partial[i];
}
"""


def bind(device: wgpu.GPUDevice, layout: wgpu.GPUBindGroupLayout, *resources: object) -> wgpu.GPUBindGroup:
    entries = [{"binding": i, "resource": resource} for i, resource in enumerate(resources)]
    return device.create_bind_group(layout=layout, entries=entries)


def compute(device: wgpu.GPUDevice) -> None:
    values = np.random.default_rng(1).integers(1000, size=(50, 64), dtype=np.uint32)
    buffer = device.create_buffer_with_data(data=values, usage="STORAGE|COPY_SRC")
    stage = {"module": device.create_shader_module(code=SUMS)}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    work.set_bind_group(0, bind(device, pipeline.get_bind_group_layout(0), {"buffer": buffer}))
    work.dispatch_workgroups(len(values))
    work.end()
    device.queue.submit([encoder.finish()])
    sums = np.frombuffer(device.queue.read_buffer(buffer), np.uint32).reshape(values.shape)
    np.testing.assert_array_equal(sums, values.cumsum(axis=1))


def sample(device: wgpu.GPUDevice, levels: list[np.ndarray], step: tuple[float, float], anisotropy: int) -> np.ndarray:
    """Draws a grey texture, moving by that many texels from one pixel to the next."""
    image = device.create_texture(
        size=(*levels[0].shape, 1), mip_level_count=len(levels), format="r8unorm", usage="TEXTURE_BINDING|COPY_DST"
    )
    for level, texels in enumerate(levels):
        destination = {"texture": image, "mip_level": level}
        device.queue.write_texture(destination, np.uint8(texels), {"bytes_per_row": len(texels)}, (*texels.shape, 1))
    sampler = device.create_sampler(
        min_filter="linear", mag_filter="linear", mipmap_filter="linear", max_anisotropy=anisotropy
    )
    target = device.create_texture(size=(SIZE, SIZE, 1), format="r8unorm", usage="RENDER_ATTACHMENT|COPY_SRC")
    module = device.create_shader_module(code=SAMPLING % (step,))
    pipeline = device.create_render_pipeline(
        layout="auto", vertex={"module": module}, fragment={"module": module, "targets": [{"format": "r8unorm"}]}
    )
    encoder = device.create_command_encoder()
    drawing = encoder.begin_render_pass(
        color_attachments=[{"view": target.create_view(), "load_op": "clear", "store_op": "store"}]
    )
    drawing.set_pipeline(pipeline)
    drawing.set_bind_group(0, bind(device, pipeline.get_bind_group_layout(0), image.create_view(), sampler))
    drawing.draw(3)
    drawing.end()
    device.queue.submit([encoder.finish()])
    pixels = device.queue.read_texture({"texture": target}, {"bytes_per_row": SIZE}, target.size)
    return np.frombuffer(pixels, np.uint8).reshape(SIZE, SIZE).astype(float)


def mipmaps(device: wgpu.GPUDevice) -> None:
    levels = [np.full((128 >> level, 128 >> level), 40 * level) for level in range(6)]
    for level in 0, 1, 2.5, 3.25:
        np.testing.assert_allclose(sample(device, levels, (2**level, 2**level), 1), 40 * level, atol=1)


def anisotropy(device: wgpu.GPUDevice) -> None:
    """A pixel covers 1 by 8 texels of upright stripes, which every smaller level blurs to grey."""
    stripes = np.tile([0, 200], (128, 64))
    levels = [stripes] + [np.full((128 >> level, 128 >> level), 100) for level in range(1, 8)]
    np.testing.assert_allclose(sample(device, levels, (1, 8), 1), 100, atol=1)
    np.testing.assert_allclose(sample(device, levels, (1, 8), 16), stripes[:SIZE, :SIZE], atol=1)


def main() -> None:
    adapters = [each for each in wgpu.gpu.enumerate_adapters_sync() if each.info["backend_type"] == "Vulkan"]
    if not adapters:
        sys.exit("no Vulkan adapter")
    print(adapters[0].info["device"])
    device = adapters[0].request_device_sync()
    for check in compute, mipmaps, anisotropy:
        check(device)
        print(f"{check.__name__}: ok")


main()
