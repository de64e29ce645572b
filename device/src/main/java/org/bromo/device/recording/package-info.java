/** Command buffers. State is resolved while recording, so that a submission only replays finished commands. */
@NullMarked
package org.bromo.device.recording;

import org.jspecify.annotations.NullMarked;
