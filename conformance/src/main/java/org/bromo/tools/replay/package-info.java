/**
 * This package reads the recording of a program's calls, and repeats them on any driver, one draw, dispatch or transfer
 * at a time. It also tells what each of those reads and writes.
 */
@NullMarked
package org.bromo.tools.replay;

import org.jspecify.annotations.NullMarked;
