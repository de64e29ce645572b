package org.bromo.device.queue;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.rays.RayLaunch;
import org.bromo.rasterizer.rays.RayShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/** Passes each event to a device's observers, in the order in which they were added. At default settings it is empty. */
final class ObserverList implements ExecutionObserver {
    private volatile ExecutionObserver[] observers = {};

    void add(ExecutionObserver observer) {
        ExecutionObserver[] more = Arrays.copyOf(observers, observers.length + 1);
        more[observers.length] = observer;
        observers = more;
    }

    @Override
    public boolean readsEarlierAttachments() {
        for (ExecutionObserver observer : observers) {
            if (observer.readsEarlierAttachments()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void turnBegan(Queue queue) {
        for (ExecutionObserver observer : observers) {
            observer.turnBegan(queue);
        }
    }

    @Override
    public void submissionBegan(Submission submission) {
        for (ExecutionObserver observer : observers) {
            observer.submissionBegan(submission);
        }
    }

    @Override
    public void noted(Note note, Execution execution) {
        for (ExecutionObserver observer : observers) {
            observer.noted(note, execution);
        }
    }

    @Override
    public void parametersRead(@Nullable BindPoint bindPoint, long address, long bytes, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.parametersRead(bindPoint, address, bytes, labels);
        }
    }

    @Override
    public void beforeRendering(RenderTarget target, List<ImageView> views, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.beforeRendering(target, views, labels);
        }
    }

    @Override
    public void afterClear(Renderer renderer, Rect area, TileTask task, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.afterClear(renderer, area, task, labels);
        }
    }

    @Override
    public void beforeDraw(Draw draw, RenderTarget target, long bindings, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.beforeDraw(draw, target, bindings, labels);
        }
    }

    @Override
    public boolean interceptDraw(
            Renderer renderer,
            Draw draw,
            long bindings,
            @Nullable AtomicLong occlusion,
            @Nullable Statistics statistics,
            DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            if (observer.interceptDraw(renderer, draw, bindings, occlusion, statistics, labels)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void beforeDispatch(Shader shader, long bindings, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.beforeDispatch(shader, bindings, labels);
        }
    }

    @Override
    public boolean interceptDispatch(
            Shader shader,
            long bindings,
            int[] base,
            int[] count,
            @Nullable Statistics statistics,
            DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            if (observer.interceptDispatch(shader, bindings, base, count, statistics, labels)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void drawSkipped(Draw draw, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.drawSkipped(draw, labels);
        }
    }

    @Override
    public void beforeTrace(RayShaders shaders, long bindings, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.beforeTrace(shaders, bindings, labels);
        }
    }

    @Override
    public void commandEnded(Command command, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.commandEnded(command, labels);
        }
    }

    @Override
    public boolean interceptTrace(RayShaders shaders, RayLaunch launch, long bindings, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            if (observer.interceptTrace(shaders, launch, bindings, labels)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void traceStrayed(String place, String text) {
        for (ExecutionObserver observer : observers) {
            observer.traceStrayed(place, text);
        }
    }

    @Override
    public void beforeSequences(long bindings, DebugLabelStack labels) {
        for (ExecutionObserver observer : observers) {
            observer.beforeSequences(bindings, labels);
        }
    }

    @Override
    public void sequenceStrayed(long sequence, String place, String text) {
        for (ExecutionObserver observer : observers) {
            observer.sequenceStrayed(sequence, place, text);
        }
    }

    @Override
    public void structureFault(String text) {
        for (ExecutionObserver observer : observers) {
            observer.structureFault(text);
        }
    }

    @Override
    public void afterRendering(List<TileTask> resolves) {
        for (ExecutionObserver observer : observers) {
            observer.afterRendering(resolves);
        }
    }

    @Override
    public void beforeWriting(Surface surface) {
        for (ExecutionObserver observer : observers) {
            observer.beforeWriting(surface);
        }
    }

    @Override
    public void surfaceDiscarded(Surface surface) {
        for (ExecutionObserver observer : observers) {
            observer.surfaceDiscarded(surface);
        }
    }

    @Override
    public void imagePresented(Image image) {
        for (ExecutionObserver observer : observers) {
            observer.imagePresented(image);
        }
    }

    @Override
    public void workFinished() {
        for (ExecutionObserver observer : observers) {
            observer.workFinished();
        }
    }

    @Override
    public void submissionEnded() {
        for (ExecutionObserver observer : observers) {
            observer.submissionEnded();
        }
    }

    @Override
    public void submissionFailed() {
        for (ExecutionObserver observer : observers) {
            observer.submissionFailed();
        }
    }

    @Override
    public void queuesDestroyed() {
        for (ExecutionObserver observer : observers) {
            observer.queuesDestroyed();
        }
    }

    @Override
    public void threadsEnded() {
        for (ExecutionObserver observer : observers) {
            observer.threadsEnded();
        }
    }
}
