package org.bromo.tools.bench.scenes;

import static org.bromo.tools.bench.scenes.ScenePlan.Style.BLENDED;
import static org.bromo.tools.bench.scenes.ScenePlan.Style.OPAQUE;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_UNORM;
import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_REPEAT;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Buffer;
import org.bromo.tools.bench.scenes.ScenePlan.Pass;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.shaderc.SourceStage;

/**
 * Makes up the tests of a suite: each draws or dispatches once, with a small shader of its own. The shaders are chains
 * of random statements, whose results stay so close on any two drivers that the pictures can be compared.
 */
public final class SuiteTests {
    public static final Size SIZE = new Size(64, 64);

    private static final int TEXTURE_SIDE = 8;
    private static final int WORKGROUP = 64;

    /** In a statement, a $ stands for a random one of the variables a, b and c, and a # for a random constant. */
    private static final Pattern BLANK = Pattern.compile("[$#]");

    /** Each of these keeps values from 0 to 1 in that range, and does not magnify an error much. */
    private static final List<String> SHADING = List.of(
            "$ = mix($, $.yzwx, #);",
            "$ = 0.5 + 0.5 * sin($ + 2.0 * # * uv.xyyx);",
            "$ = smoothstep(-#, 1.0 + #, $.wzyx);",
            "$ = sqrt(# * $ * (1.0 - #) + 0.1) * 0.9;",
            "$ = exp2(-$ - # * $);",
            "$ = abs(normalize($ + 0.5 + #));",
            "$ = clamp($ * # + 0.25 * dot($, vec4(#)), 0.0, 1.0);",
            "$ = mix($, texture(image, uv + #), #);",
            "if (gl_FragCoord.x > floor(64.0 * #)) { $ = max($, #); } else { $ = 1.0 - $; }",
            "for (int i = 0; i < int(gl_FragCoord.y) % 5; i++) { $ = mix($, $.zxwy, #); }");

    private static final List<String> COMPUTING = List.of(
            "$ += $ * #;",
            "$ ^= $ >> (# & 15u);",
            "$ += bitfieldReverse($) + uint(bitCount($ ^ #));",
            "$ ^= max($, #) - min($, #);",
            "$ += $ % (# | 1u);",
            "$ += given[($ + #) % uint(given.length())];",
            "if (($ & 4u) == 0u) { $ += #; } else { $ ^= $ << 3; }",
            "for (uint i = $ & 7u; i > 0u; i--) { $ += $ * # + i; }");

    private final Random random = new Random(9);

    private SuiteTests() {}

    /** Every third test is an earlier one again, as the same object. A longer suite begins with the shorter one. */
    public static List<ScenePlan> plans(int count) {
        SuiteTests maker = new SuiteTests();
        List<ScenePlan> plans = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (i % 3 == 2) {
                plans.add(plans.get(maker.random.nextInt(i)));
            } else {
                plans.add(i % 4 == 1 ? maker.dispatch() : maker.draw());
            }
        }
        return plans;
    }

    private ScenePlan draw() {
        ScenePlan plan = new ScenePlan();
        String body = statements(SHADING, () -> "0." + random.nextInt(100, 1000));
        plan.source("test.frag", SourceStage.FRAGMENT, fragmentShader(body));
        byte[] texels = new byte[4 * TEXTURE_SIDE * TEXTURE_SIDE];
        random.nextBytes(texels);
        var texture = plan.texture(VK_FORMAT_R8G8B8A8_UNORM, TEXTURE_SIDE, 1, VK_SAMPLER_ADDRESS_MODE_REPEAT, texels);
        Pass pass = plan.pass(SIZE, 1, random.nextBoolean());
        ScenePlan.Style style = random.nextBoolean() ? BLENDED : OPAQUE;
        plan.render(pass, () -> {
            plan.use(plan.graphics(pass, "screen.vert", "test.frag", 0, style), plan.textures(texture));
            plan.draw(3);
        });
        plan.show(pass);
        return plan;
    }

    private ScenePlan dispatch() {
        ScenePlan plan = new ScenePlan();
        String body = statements(COMPUTING, () -> random.nextInt(1, 1 << 20) + "u");
        plan.source("test.comp", SourceStage.COMPUTE, computeShader(body));
        Buffer given = plan.buffer(random.ints(SIZE.pixels()).toArray());
        Buffer results = plan.buffer(4 * SIZE.pixels());
        plan.use(plan.compute("test.comp"), plan.descriptors(List.of(), given, results));
        plan.dispatch(SIZE.pixels() / WORKGROUP);
        plan.show(results, SIZE);
        return plan;
    }

    private static String fragmentShader(String body) {
        return """
            #version 450
            layout(binding = 0) uniform sampler2D image;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 color;
            void main() {
            vec4 a = vec4(uv, 1.0 - uv), b = a.yzwx * uv.x, c = a * a;
            %s
            color = 0.25 * (a + b + c + uv.xyxy);
            }
            """.formatted(body);
    }

    private static String computeShader(String body) {
        return """
            #version 450
            layout(local_size_x = %d) in;
            layout(binding = 3) readonly buffer Given { uint given[]; };
            layout(binding = 4) writeonly buffer Results { uint results[]; };
            void main() {
            uint id = gl_GlobalInvocationID.x, a = id, b = given[id], c = ~b * 3u;
            %s
            results[id] = a + b + c;
            }
            """.formatted(WORKGROUP, body);
    }

    private String statements(List<String> choices, Supplier<String> constant) {
        List<String> chosen = IntStream.range(0, random.nextInt(4, 13))
                .mapToObj(_ -> choices.get(random.nextInt(choices.size())))
                .toList();
        return BLANK.matcher(String.join("\n", chosen))
                .replaceAll(blank ->
                        blank.group().equals("#") ? constant.get() : Character.toString('a' + random.nextInt(3)));
    }
}
