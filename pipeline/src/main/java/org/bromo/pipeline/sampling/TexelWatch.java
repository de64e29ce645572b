package org.bromo.pipeline.sampling;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.shadow.AccessProbe;

/** Shows the sanitizer the texels that a routine touches, in the lanes where {@link Argument#WATCHED} is not negative. */
final class TexelWatch {
    private final Builder b;
    private final ImageOperation operation;
    private final Variable taint;

    TexelWatch(Builder b, ImageOperation operation) {
        this.b = b;
        this.operation = operation;
        taint = b.variable(b.i32(0));
    }

    /** Notes the block at an offset, unless the border stands in for it. */
    void touch(Memory texels, Format format, Value offset, Value outside) {
        List<Value> digests = new ArrayList<>();
        if (operation.writes()) {
            Value digest = b.i32(0);
            for (Value word : Texels.encode(b, format, operation.vector(b, Argument.RED, 4))) {
                digest = b.add(b.mul(digest, b.i32(0x9E3779B1)), word);
            }
            digests.add(digest);
        }
        var target = new AccessProbe.Target(texels, offset, format.bytes(), 1, operation.get(b, Argument.VIEW), format);
        Value lane = b.select(outside, b.i32(-1), operation.get(b, Argument.WATCHED));
        Value found = AccessProbe.insert(b, null, target, lane, digests).getFirst();
        b.set(taint, b.umax(b.get(taint), found));
    }

    /** Returns the taint of all that has been read. */
    Value taint() {
        return b.get(taint);
    }
}
