/* A host with much thread-local data, which the C library takes from the stack of every thread. */
#include "rig.h"

static __thread volatile char scratch[LOCAL_BYTES];

int main(void) {
    scratch[0] = 1;
    draw_once();
    EXPECT(scratch[0] == 1);
}
