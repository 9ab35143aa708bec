// The bookkeeping of a work queue. The host redoes a frame whose demand outgrew a capacity.
#ifndef LISTS_QUEUE
#define LISTS_QUEUE

struct QueueState {
    uvec3 groups;  // for an indirect dispatch
    uint demand;   // items asked for, whether or not they fitted
};
BUFFER(QueueStates, QueueState);

// Lavapipe loads from an index that all threads share even when none of them is active.
uint within_capacity(uint slot, uint capacity) {
    return min(slot, capacity - 1u);
}

// Reserves `count` consecutive slots, with one atomic for the whole subgroup.
uint reserve(QueueStates state, uint count) {
    uint before = subgroupExclusiveAdd(count);
    uint total = subgroupAdd(count);
    uint first = 0u;
    if (subgroupElect()) {
        first = atomicAdd(state.at[0].demand, total);
    }
    return subgroupBroadcastFirst(first) + before;
}

#endif
