/** Parses AmberScript into a checked script of buffers, pipelines and commands, without touching a device. */
@NullMarked
package org.bromo.tools.amber;

import org.jspecify.annotations.NullMarked;
