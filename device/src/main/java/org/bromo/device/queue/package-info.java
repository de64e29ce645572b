/** The logical device and its queue, whose thread runs submitted work in order. */
@NullMarked
package org.bromo.device.queue;

import org.jspecify.annotations.NullMarked;
