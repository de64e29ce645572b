/** Runs a parsed Amber script on a device, one command at a time, and checks its expectations. */
@NullMarked
package org.bromo.tools.amber.runner;

import org.jspecify.annotations.NullMarked;
