package org.bromo.pipeline.format;

import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.vulkan.VK14;

class FormatTest {
    @Test
    void everyFormatHasTheNumberOfItsVulkanName() throws ReflectiveOperationException {
        for (Format format : Format.values()) {
            assertSame(
                    format, Format.of(VK14.class.getField("VK_FORMAT_" + format).getInt(null)));
        }
        assertNull(Format.of(VK_FORMAT_UNDEFINED));
        assertNull(Format.of(-1));
    }

    @ParameterizedTest
    @EnumSource(names = {"R8G8B8_UNORM", "D24_UNORM_S8_UINT", "S8_UINT", "G8_B8_R8_3PLANE_420_UNORM"})
    void subresourcesFollowEachOtherInsideTheImage(Format format) {
        ImageLayout layout = new ImageLayout(format, 1024, 37, 1, 11, 3, 4, false);
        List<Surface> surfaces = new ArrayList<>();
        int first = format.ycbcr() == null ? Integer.lowestOneBit(format.aspects()) : VK14.VK_IMAGE_ASPECT_PLANE_0_BIT;
        for (int plane = 0; plane < format.planes(); plane++) {
            for (int level = 0; level < layout.levels(); level++) {
                surfaces.add(layout.surface(0, first << plane, level));
            }
        }
        long end = 0;
        for (Surface surface : surfaces) {
            assertTrue(surface.address() >= end);
            assertTrue(surface.rowPitch() >= surface.width() * surface.format().bytes());
            assertTrue(surface.samplePitch() >= (long) surface.height() * surface.rowPitch());
            end = surface.address() + surface.bytes();
        }
        assertTrue(end <= layout.bytes());
    }

    @Test
    void formatsThatShadersCannotWriteHaveNoUseThatWrites() {
        long writes = VK14.VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
        assertEquals(writes, FormatFeatures.image(Format.A2B10G10R10_UINT_PACK32) & writes);
        assertEquals(0, FormatFeatures.image(Format.A2B10G10R10_SINT_PACK32) & writes);
        assertEquals(0, FormatFeatures.image(Format.R8_USCALED));
        writes |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
        for (Format format : Format.values()) {
            if (format.isCompressed() || format.ycbcr() != null) {
                assertEquals(0, FormatFeatures.image(format) & writes, format.name());
                assertEquals(0, FormatFeatures.buffer(format), format.name());
            }
        }
    }

    @Test
    void onlyOptimalRowsArePaddedAwayFromPageMultiples() {
        for (boolean linear : new boolean[] {false, true}) {
            ImageLayout layout = new ImageLayout(Format.R8G8B8A8_UNORM, 1024, 1024, 1, 1, 1, 1, linear);
            assertEquals(linear, layout.surface(0, VK_IMAGE_ASPECT_COLOR_BIT, 0).rowPitch() % 4096 == 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"16384, 16384, 1, 1, 1", "2048, 2048, 64, 1, 1", "512, 256, 1, 2048, 1", "8192, 4096, 1, 1, 8"})
    void texelsOfExactlyTheLargestSizeFit(int width, int height, int depth, int layers, int samples) {
        var layout = new ImageLayout(Format.R16G16B16A16_UNORM, width, height, depth, 1, layers, samples, false);
        assertEquals(1L << 31, layout.requiredBytes());
        assertEquals(
                1L << 31,
                layout.fitted().surface(0, VK_IMAGE_ASPECT_COLOR_BIT, 0).bytes());
    }

    @ParameterizedTest
    @CsvSource({"R8_UNORM, 3, 4", "R8G8B8_UNORM, 100, 1", "R16G16B16A16_UNORM, 16384, 1"})
    void aWiderImageNeverNeedsLessMemory(Format format, int height, int samples) {
        long before = 0;
        for (int width = 1; width <= 16384; width++) {
            long bytes = new ImageLayout(format, width, height, 1, 1, 1, samples, false).requiredBytes();
            assertTrue(bytes >= before, "width " + width);
            before = bytes;
        }
    }

    @Test
    void aRegionNeverLeavesItsSurface() {
        Surface surface = Surface.inBuffer(Format.R8_UINT, 0, 10, 10, 2, 0, 0);
        assertEquals(new Surface(Format.R8_UINT, 178, 2, 3, 1, 1, 10, 100, 100), surface.region(8, 7, 1, 5, 5, -1));
        assertEquals(0, surface.region(-1, 0, 0, 5, 5, 1).bytes());
        assertEquals(0, surface.region(0, 11, 0, 5, 5, 1).bytes());
    }
}
