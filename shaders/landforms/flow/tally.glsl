// While areas add up, the top bits of each count the donors that have yet to report.
const uint ONE_DONOR = 1u << 28;
