/** Device-generated commands: sequences of tokens in the program's memory, which the queue reads and checks as it runs. */
@NullMarked
package org.bromo.device.indirect;

import org.jspecify.annotations.NullMarked;
