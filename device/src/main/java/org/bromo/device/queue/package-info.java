/** The queue, whose thread runs submitted commands in order, and the interface through which tools observe it. */
@NullMarked
package org.bromo.device.queue;

import org.jspecify.annotations.NullMarked;
