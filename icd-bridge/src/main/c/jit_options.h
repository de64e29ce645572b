/* The flags that tune the JIT compilers. They change no result. The launcher gives them to the tools too. */

/* Without these, the kernels that compare and select floats stay scalar, and take half of a cold frame. */
"-XX:+UseCMoveUnconditionally",
"-XX:+UseVectorCmov",
/* Less inlining and unrolling spare C2 a fifth of its work, and cost warm frames nothing. */
"-XX:InlineSmallCode=600",
"-XX:FreqInlineSize=120",
"-XX:LoopMaxUnroll=8",
/* Otherwise C2 puts each intrinsic off until the rest is parsed, and takes up to three times as long. */
"-XX:+UnlockDiagnosticVMOptions",
"-XX:-IncrementalInline",
/* A test that is hoisted from a branch on a short profile fails, and the method is compiled twice. */
"-XX:-UseProfiledLoopPredicate",
/* C1 would otherwise call, not inline, the methods of Native, whose longs take much of the JVM's stack. */
"-XX:C1InlineStackLimit=16",
/* A loop over a batch soon ends, so a second compilation that could enter it halfway would be wasted. */
"-XX:Tier4BackEdgeThreshold=1000000",
/* A fused loop fits the limit, unless many of its constants differ between the shaders that share it. */
"-XX:-DontCompileHugeMethods",
/* C2 gives up at once on code that only makes calls, which leaves it to C1 and C2's time to the vector loops. */
"-XX:CompileCommand=quiet",
"-XX:CompileCommand=MaxNodeLimit,org.bromo.generated.routines.*::*,10",
"-XX:CompileCommand=MaxNodeLimit,org.bromo.pipeline.run.Rehearsal::*,10",
/* Vector code goes to C2 after 100 calls. A pattern that ends in a star would slow every call that HotSpot counts. */
"-XX:CompileCommand=CompileThresholdScaling,*::runVectors,0.02",
"-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.vector.Run*::*,0.02",
"-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.vector.DepthRows::test,0.02",
"-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.vector.Bytes::*,0.02",
"-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.vector.Eights::*,0.02",
"-XX:CompileCommand=CompileThresholdScaling,org.bromo.pipeline.vector.Widest::*,0.02",
/* The hand-written vector code and the scalar loops beside it are each compiled once, whole and alone. */
"-XX:CompileCommand=dontinline,org.bromo.pipeline.vector.Run*::*",
"-XX:CompileCommand=dontinline,org.bromo.pipeline.run.LookUps::each",
"-XX:CompileCommand=dontinline,org.bromo.pipeline.run.Words::one",
"-XX:CompileCommand=dontinline,org.bromo.pipeline.run.Words::two",
"-XX:CompileCommand=inline,org.bromo.pipeline.run.Words::split",
"-XX:CompileCommand=dontinline,org.bromo.pipeline.run.Scatter::storeEach",
"-XX:CompileCommand=dontinline,org.bromo.pipeline.vector.DepthRows::test",
"-XX:CompileCommand=inline,org.bromo.pipeline.vector.Bytes::*",
"-XX:CompileCommand=inline,org.bromo.pipeline.vector.Eights::*",
"-XX:CompileCommand=inline,org.bromo.pipeline.vector.Widest::*",
/* A short rehearsal leaves C2 no profile of the accessors that vector code calls, and a call spills every vector. */
"-XX:CompileCommand=inline,org.bromo.pipeline.records.Spans::*",
"-XX:CompileCommand=inline,org.bromo.pipeline.records.Segments::*",
"-XX:CompileCommand=inline,org.bromo.pipeline.records.DepthSheet::inRow",
"-XX:CompileCommand=inline,org.bromo.pipeline.records.SamplePattern::x",
"-XX:CompileCommand=inline,org.bromo.pipeline.records.SamplePattern::y",
"-XX:CompileCommand=inline,org.bromo.pipeline.host.Native::*",
