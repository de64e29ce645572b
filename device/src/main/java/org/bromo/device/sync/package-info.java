/** Fences, semaphores and events, which all rest on one kind of counter. */
@NullMarked
package org.bromo.device.sync;

import org.jspecify.annotations.NullMarked;
