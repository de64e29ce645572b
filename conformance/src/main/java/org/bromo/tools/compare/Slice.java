package org.bromo.tools.compare;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.tools.shaderc.SourceStage;

/**
 * The backward slice of a shader: the instructions on which some results can depend, through values, memory and
 * branches. It ignores the order of loads and stores, and so errs towards holding too much.
 */
final class Slice {
    private final SpirvModule module;
    private final Stage stage;
    private final Map<Instruction, Home> homes = new LinkedHashMap<>();
    private final Map<Integer, List<Instruction>> callers = new HashMap<>();
    private final Map<Integer, List<Integer>> arguments = new HashMap<>();

    /** The stores that are not yet in the slice, with what each may write. */
    private final Map<Instruction, List<Extent>> stores = new HashMap<>();

    private final Set<Instruction> members = new HashSet<>();
    private final Set<BasicBlock> entered = new HashSet<>();
    private final Deque<Instruction> pending = new ArrayDeque<>();

    private record Home(Function function, ControlDependence control, BasicBlock block) {}

    /**
     * Some bytes of a result that differs.
     *
     * @param use how the command reaches it, such as {@code set 0, binding 1} or {@code location 0}
     * @param start the first byte within a bound buffer
     * @param isFinite whether Bromo's value is finite where the drivers are furthest apart
     */
    record Result(String use, long start, long end, boolean isFinite) {}

    Slice(int[] words, SourceStage kind, String entryPoint, List<Result> results) {
        module = SpirvModule.parse(words);
        stage = Stage.ofVulkanBit(kind.vulkanBit());
        Analysis.of(module, module.entryPoint(stage, entryPoint))
                .calls()
                .functions()
                .forEach(this::index);
        for (Instruction each : homes.keySet()) {
            int target = target(each);
            if (target != 0) {
                stores.put(each, extents(target).toList());
            } else if (hasOtherEffect(each)) {
                add(each);
            }
        }
        stores.forEach((store, extents) -> {
            if (extents.stream().anyMatch(extent -> results.stream().anyMatch(each -> feeds(extent, each)))) {
                add(store);
            }
        });
        while (!pending.isEmpty()) {
            follow(pending.remove());
        }
    }

    /** Returns the places, as findings name them, of the instructions that are inside the slice or outside it. */
    Stream<String> places(boolean inside) {
        // An output that is left unwritten may be reported at the return.
        return homes.keySet().stream()
                .filter(each -> (members.contains(each) || each.opcode == SpvOpReturn) == inside)
                .map(Instruction::place);
    }

    private void index(Function function) {
        ControlDependence control = new ControlDependence(module, function);
        for (BasicBlock block : function.blocks()) {
            for (Instruction each : block.instructions) {
                homes.put(each, new Home(function, control, block));
                if (each.opcode == SpvOpFunctionCall) {
                    callers.computeIfAbsent(each.callee(), _ -> new ArrayList<>())
                            .add(each);
                    List<Instruction> parameters =
                            module.function(each.callee()).parameters();
                    for (int i = 0; i < parameters.size(); i++) {
                        arguments
                                .computeIfAbsent(parameters.get(i).result, _ -> new ArrayList<>())
                                .add(each.argument(i));
                    }
                }
            }
        }
    }

    /** Returns the pointer or the image that an instruction writes, or 0. */
    private int target(Instruction each) {
        return switch (each.opcode) {
            case SpvOpStore, SpvOpCopyMemory, SpvOpCooperativeMatrixStoreKHR -> each.pointer();
            case SpvOpImageWrite -> each.image();
            // Modf and Frexp return a second result through their last argument.
            case SpvOpExtInst ->
                operands(each).skip(1).filter(this::isPointer).findFirst().orElse(0);
            default -> Grammar.isAtomic(each.opcode) && each.opcode != SpvOpAtomicLoad ? each.pointer() : 0;
        };
    }

    /** Barriers, discards, emitted vertices and rays can change any result. */
    private static boolean hasOtherEffect(Instruction each) {
        return switch (each.opcode) {
            case SpvOpBranch, SpvOpBranchConditional, SpvOpSwitch, SpvOpReturn, SpvOpReturnValue -> false;
            default -> each.result == 0 || Grammar.isRayQuery(each.opcode);
        };
    }

    private static IntStream operands(Instruction each) {
        return IntStream.range(1, each.length).filter(each::uses).map(each::word);
    }

    private boolean isPointer(int id) {
        return module.definition(id).type != 0 && module.storageClass(id) >= 0;
    }

    private Stream<Extent> extents(int pointer) {
        Extent extent = Extent.of(module, pointer);
        List<Integer> passed = arguments.get(extent.root().result);
        return passed == null
                ? Stream.of(extent)
                : passed.stream().flatMap(this::extents).distinct();
    }

    private boolean feeds(Extent written, Result result) {
        if (!written.isVariable()) {
            return true;
        }
        Instruction variable = written.root();
        if (variable.storageClass() == SpvStorageClassOutput && stage.shadesFragments()) {
            // A built-in output can drop the fragment, and an array takes the locations from its own on.
            int location = module.decorations().get(variable.result, SpvDecorationLocation);
            return location < 0
                    || result.use.equals("location " + location)
                    || module.definition(module.typeOf(variable.result).pointeeType()).opcode == SpvOpTypeArray;
        }
        return switch (variable.storageClass()) {
            case SpvStorageClassFunction, SpvStorageClassPrivate, SpvStorageClassWorkgroup -> false;
            default ->
                !written.isBinding() || written.overlaps(new Extent(variable, result.use, result.start, result.end));
        };
    }

    private void add(Instruction each) {
        if (members.add(each)) {
            pending.add(each);
        }
    }

    private void follow(Instruction each) {
        arguments.getOrDefault(each.result, List.of()).forEach(id -> add(module.definition(id)));
        Home home = homes.get(each);
        if (home == null) {
            return;
        }
        enter(home);
        if (each.opcode == SpvOpFunctionCall) {
            module.function(each.callee()).blocks().stream()
                    .map(BasicBlock::terminator)
                    .filter(end -> end.opcode == SpvOpReturnValue)
                    .forEach(this::add);
            return;
        }
        if (each.opcode == SpvOpPhi) {
            home.control.entering(home.block).forEach(this::add);
        }
        operands(each).forEach(id -> add(module.definition(id)));
        if (each.opcode != SpvOpStore && !Grammar.isAccessChain(each.opcode)) {
            operands(each)
                    .filter(this::isPointer)
                    .boxed()
                    .flatMap(this::extents)
                    .forEach(this::addStoresTo);
        }
    }

    /** Adds the branches and the calls' branches that decide whether a block runs. */
    private void enter(Home home) {
        if (entered.add(home.block)) {
            home.control.deciding(home.block).forEach(this::add);
            callers.getOrDefault(home.function.id(), List.of())
                    .forEach(call -> enter(Objects.requireNonNull(homes.get(call))));
        }
    }

    /** A pointer that starts at no variable, such as a device address, may lead anywhere. */
    private void addStoresTo(Extent read) {
        stores.entrySet().removeIf(store -> {
            boolean meets = !read.isVariable() || store.getValue().stream().anyMatch(read::overlaps);
            if (meets) {
                add(store.getKey());
            }
            return meets;
        });
    }
}
