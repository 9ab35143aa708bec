// Running sums over a line of threads. Include it after the kernel's `layout(...) in`.
#ifndef LISTS_SCAN
#define LISTS_SCAN

shared uint scanned[gl_WorkGroupSize.x];

// Hillis and Steele's scan: the sum of `value` over this thread and those before it.
uint inclusive_sum(uint value) {
    uint lane = gl_LocalInvocationIndex;
    for (uint reach = 1u; reach < gl_WorkGroupSize.x; reach *= 2u) {
        scanned[lane] = value;
        barrier();
        value += lane >= reach ? scanned[lane - reach] : 0u;
        barrier();
    }
    return value;
}

#endif
