/** The logical device, which owns a heap and a queue, and gives the queue the observers that the settings ask for. */
@NullMarked
package org.bromo.device.logical;

import org.jspecify.annotations.NullMarked;
