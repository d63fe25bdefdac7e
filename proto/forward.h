// Lets our headers name messages without including protobuf's.

#ifndef EYEBAKE_PROTO_FORWARD_H_
#define EYEBAKE_PROTO_FORWARD_H_

namespace eyebake::v1 {

enum JobKind : int;

class Batch;
class Blob;
class ClaimRequest;
class ClaimResponse;
class FinishResponse;
class HeartbeatRequest;
class HeartbeatResponse;
class Job;
class JobCounts;
class JobResult;
class Lease;
class ListBatchesRequest;
class ListBatchesResponse;
class ListJobsRequest;
class ListJobsResponse;
class ListWorkersResponse;
class Manifest;
class Node;
class Origin;
class Report;
class SubmitRequest;
class SubmitResponse;
class WorkerState;

}  // namespace eyebake::v1

#endif  // EYEBAKE_PROTO_FORWARD_H_
