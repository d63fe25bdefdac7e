// Lets our headers name messages without including protobuf's.

#ifndef EYEBAKE_PROTO_FORWARD_H_
#define EYEBAKE_PROTO_FORWARD_H_

namespace eyebake::v1 {

class Animation;
class AssembleJob;
class Batch;
class Blob;
class CalibrateJob;
class CameraHints;
class ClaimRequest;
class ClaimResponse;
class DepthCode;
class GameFile;
class GameFileJob;
class HeartbeatRequest;
class HeartbeatResponse;
class Image;
class ImportRecord;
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
class Outputs;
class PoseJob;
class PoseSettings;
class Report;
class ShotJob;
class SubmitRequest;
class SubmitResponse;
class TurretOffset;
class UnitSpec;
class WorkerState;

}  // namespace eyebake::v1

#endif  // EYEBAKE_PROTO_FORWARD_H_
