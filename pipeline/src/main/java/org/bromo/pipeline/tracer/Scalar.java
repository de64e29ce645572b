package org.bromo.pipeline.tracer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.trace.ProbeSite;
import org.bromo.pipeline.trace.TraceRecorder;

/** A value with its width and sign, which give its bits their meaning. */
record Scalar(Value value, int width, boolean signed) {
    static List<Scalar> of(Lowering l, int id) {
        return of(l.typeOf(id), l.scalars(id));
    }

    static List<Scalar> of(DataType type, Value[] value) {
        return Arrays.stream(value)
                .map(each -> new Scalar(each, type.width(), type.isSigned()))
                .toList();
    }

    /** Reads the scalars back from a probe that shows them from an index on. */
    static List<Object> read(List<Scalar> scalars, ProbeSite.Values values, int first) {
        List<Object> numbers = new ArrayList<>();
        for (Scalar each : scalars) {
            numbers.add(TraceRecorder.scalar(
                    each.value.type, values.bits(first + numbers.size()), each.width, each.signed));
        }
        return numbers;
    }
}
