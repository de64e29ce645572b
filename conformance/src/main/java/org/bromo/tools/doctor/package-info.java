/** {@code bromo doctor}: checks each thing that Bromo needs of a machine, and names the remedy. */
@NullMarked
package org.bromo.tools.doctor;

import org.jspecify.annotations.NullMarked;
