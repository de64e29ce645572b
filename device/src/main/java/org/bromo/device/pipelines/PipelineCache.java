package org.bromo.device.pipelines;

import org.bromo.device.handles.VulkanObject;

/** Holds nothing: compiled code is shared by the whole process, and what makes it fast is the JVM's own compilation. */
public final class PipelineCache extends VulkanObject {}
