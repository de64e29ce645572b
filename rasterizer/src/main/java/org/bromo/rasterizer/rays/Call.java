package org.bromo.rasterizer.rays;

import org.bromo.pipeline.abi.RayInput;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.rays.Ray;
import org.jspecify.annotations.Nullable;

/** One lane's call of other shaders, from which those take their inputs. A level of the stack reuses its objects. */
final class Call {
    private static final int FRONT_FACING_TRIANGLE = 0xfe;
    private static final int BACK_FACING_TRIANGLE = 0xff;

    final Ray ray = new Ray();

    /** The call of the ray generation shader from which this one descends. Only that one has the next four fields. */
    Call launch = this;

    int x;
    int y;
    int z;

    /** Whether the launch has once nested too deeply, after which all its calls are dropped. */
    boolean runaway;

    /** The caller's lane, or a launch's own. */
    int lane;

    int payload;
    int payloadBytes;

    /** The index into the miss or the callable table. */
    int index;

    /** The ray's flags as the shader gave them, without those of the pipeline. */
    int flags;

    int recordOffset;
    int recordStride;

    /** The offset in the stack of the candidate's attributes, which those of the committed hit follow. */
    int candidateAttributes;

    int committedKind;

    /** The shader that judges what the candidate's intersection shader reports. */
    @Nullable
    RayShader anyHit;

    // The next shader sees these.
    int record;
    int attributes;
    Hit hit = ray.candidate;
    float t;
    int kind;

    /** What the last any-hit shader has made of the candidate. */
    int verdict;

    static int kindOf(Hit triangle) {
        return triangle.front ? FRONT_FACING_TRIANGLE : BACK_FACING_TRIANGLE;
    }

    /** Returns the key by which findings are ordered, and from which {@link RayPorts#launchName} makes a name. */
    long launchKey() {
        return (long) RayPorts.row(launch.y, launch.z) << Integer.SIZE | launch.x;
    }

    int input(RayInput input) {
        return switch (input) {
            case LAUNCH_X -> launch.x;
            case LAUNCH_Y -> launch.y;
            case LAUNCH_Z -> launch.z;
            case LAUNCH_ROW -> RayPorts.row(launch.y, launch.z);
            case LAUNCH_LANE -> launch.lane;
            case INCOMING -> payload;
            case ATTRIBUTES -> attributes;
            case RECORD -> record;
            case ORIGIN_X -> Float.floatToRawIntBits(ray.originX);
            case ORIGIN_Y -> Float.floatToRawIntBits(ray.originY);
            case ORIGIN_Z -> Float.floatToRawIntBits(ray.originZ);
            case DIRECTION_X -> Float.floatToRawIntBits(ray.directionX);
            case DIRECTION_Y -> Float.floatToRawIntBits(ray.directionY);
            case DIRECTION_Z -> Float.floatToRawIntBits(ray.directionZ);
            case T_MIN -> Float.floatToRawIntBits(ray.tMin);
            case T_MAX -> Float.floatToRawIntBits(t);
            case RAY_FLAGS -> flags;
            case CULL_MASK -> ray.cullMask;
            case STRUCTURE_LOW -> (int) ray.structure;
            case STRUCTURE_HIGH -> (int) (ray.structure >>> Integer.SIZE);
            case INSTANCE -> hit.instance;
            case PRIMITIVE -> hit.primitive;
            case PRIMITIVE_INDEX -> hit.primitiveIndex;
            case GEOMETRY_INDEX -> hit.geometryIndex;
            case HIT_KIND -> kind;
        };
    }
}
