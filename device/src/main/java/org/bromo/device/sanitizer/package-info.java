/**
 * The device's part of the sanitizer. It tells checked shaders what they must know of a draw, checks the fixed
 * functions, and reports the findings.
 */
@NullMarked
package org.bromo.device.sanitizer;

import org.jspecify.annotations.NullMarked;
