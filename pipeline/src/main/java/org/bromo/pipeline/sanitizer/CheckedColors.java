package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.shadow.AccessRecorder;
import org.bromo.pipeline.shadow.Backing;
import org.bromo.pipeline.shadow.ColorShadow;
import org.bromo.pipeline.shadow.CommandShadow;
import org.bromo.pipeline.shadow.Provenance;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/** Follows a fragment shader's colours into their attachments, sample by sample. */
final class CheckedColors {
    private final ShaderSanitizer s;
    private final Builder b;
    private final Instruction store;
    private final String name;
    private final int location;

    CheckedColors(ShaderSanitizer s, Instruction store, String name, int location) {
        this.s = s;
        this.store = store;
        this.name = name;
        this.location = location;
        b = s.l.b;
    }

    /** Takes the four components at the location, with their taints. */
    void check(Value[] values, Value[] shadow) {
        List<Value> where = List.of(b.input(Ports.PIXEL), b.input(Ports.LAYER), b.input(Ports.COVERAGE));
        int at = location;
        FaultSite fault = s.reporter.fault(Category.UNINITIALISED, store, "blending");
        String blended = name + " is blended with ";
        List<Value> shown = new ArrayList<>(where);
        shown.add(values[3].type == Type.F32 ? b.lt(values[3], b.f32(1)) : b.bool(false));
        s.reporter.probe(b.bool(true), shown, (view, tally) -> {
            ColorShadow color = attachment(at);
            if (color != null && color.isMarked()) {
                List<long[]> runs = markedRuns(color, view);
                if (!runs.isEmpty() && color.blending != ColorShadow.Blending.NONE) {
                    blend(color, view, tally, fault, blended);
                }
                runs.forEach(run -> color.written(run[0], run[1]));
            }
        });

        NotFinite.Texel texel = s.notFinite.texel(store, name, shadow, values);
        List<Value> all = new ArrayList<>(texel.shown());
        int first = Reporter.FIRST + all.size();
        all.addAll(where);
        all.add(s.facts.word(DrawFacts.USED_COLORS));
        s.reporter.probe(texel.mayMatter(b, values), all, (view, tally) -> arrive(at, texel, view, first, tally));
    }

    private static @Nullable ColorShadow attachment(int location) {
        CommandShadow command = AccessRecorder.ofThread().command();
        return command == null || location >= command.colors.length ? null : command.colors[location];
    }

    private static void blend(
            ColorShadow color, Probe.View view, Reporter.Tally tally, FaultSite fault, String blended) {
        Backing backing = Objects.requireNonNull(AccessRecorder.ofThread().command()).memory.backing;
        for (int lane : view.lanes()) {
            long address = color.address(
                    view.ints(Reporter.FIRST)[lane],
                    view.ints(Reporter.FIRST + 1)[lane],
                    Integer.numberOfTrailingZeros(view.ints(Reporter.FIRST + 2)[lane]));
            boolean reads = color.blending == ColorShadow.Blending.ALWAYS || view.ints(Reporter.FIRST + 3)[lane] != 0;
            String cause = reads && color.holds(address) ? color.whyUnwritten(address) : null;
            if (cause != null) {
                tally.add(fault, lane, () -> blended + backing.place(address) + ", which " + cause);
            }
        }
    }

    /** Returns the first address and the end of each run of covered samples that has a mark. */
    private static List<long[]> markedRuns(ColorShadow color, Probe.View view) {
        int[] mask = view.mask();
        int[] pixels = view.ints(Reporter.FIRST);
        int[] layers = view.ints(Reporter.FIRST + 1);
        int[] coverage = view.ints(Reporter.FIRST + 2);
        LiveLanes blocks = view.blocks();
        List<long[]> runs = new ArrayList<>();
        for (int sample = 0; sample < color.surface.samples(); sample++) {
            // Lanes come in rows or in quads, so a run is kept open for the even rows and one for the odd ones.
            int[] firsts = new int[2];
            int[] nexts = {-1, -1};
            for (int range = 0, used = blocks.ranges(); range < used; range += 2) {
                for (int lane = blocks.bounds[range], end = blocks.bounds[range + 1]; lane < end; lane++) {
                    if (((mask[lane] & coverage[lane]) >> sample & 1) != 0) {
                        int row = pixels[lane] >>> 16 & 1;
                        if (pixels[lane] != nexts[row]) {
                            addRun(runs, color, pixels[firsts[row]], nexts[row], layers[firsts[row]], sample);
                            firsts[row] = lane;
                        }
                        nexts[row] = pixels[lane] + 1;
                    }
                }
            }
            for (int row = 0; row < 2; row++) {
                addRun(runs, color, pixels[firsts[row]], nexts[row], layers[firsts[row]], sample);
            }
        }
        return runs;
    }

    private static void addRun(List<long[]> runs, ColorShadow color, int pixel, int next, int layer, int sample) {
        if (next >= 0) {
            long first = color.address(pixel, layer, sample);
            long end = first + (long) (next - pixel) * color.surface.format().bytes();
            if (color.isMarked(first, end)) {
                runs.add(new long[] {first, end});
            }
        }
    }

    private static void arrive(int location, NotFinite.Texel texel, Probe.View view, int first, Reporter.Tally tally) {
        ColorShadow color = attachment(location);
        CommandShadow command = AccessRecorder.ofThread().command();
        if (color == null || command == null) {
            return;
        }
        for (int lane : view.lanes()) {
            int pixel = view.ints(first)[lane];
            int layer = view.ints(first + 1)[lane];
            int used = view.ints(first + 3)[lane] >> (4 * location);
            Provenance origin = texel.arrive(view, tally, lane, color.surface.format(), color.surface.address(), used);
            for (int rest = view.ints(first + 2)[lane]; origin != null && rest != 0; rest &= rest - 1) {
                color.setOrigin(
                        color.address(pixel, layer, Integer.numberOfTrailingZeros(rest)), origin.leftBy(command.actor));
            }
        }
    }
}
