// A disk that runs out of space on cue. This library stands in front of the C
// library's write, pwrite, fsync, fdatasync, rename and statfs.
//
// With LD_PRELOAD, DISK_FAULT_FOLDER and DISK_FAULT_AT arm it, and it makes the
// file DISK_FAULT_MARK when it fires.

#ifndef EYEBAKE_TESTS_SUPPORT_DISK_FAULT_DISK_FAULT_H_
#define EYEBAKE_TESTS_SUPPORT_DISK_FAULT_DISK_FAULT_H_

namespace eyebake {

// The `call`th such call from now on, counted from 1, that touches a file below
// `folder` fails with ENOSPC. 0 disarms it.
void ArmDiskFault(const char* folder, int call);

bool DiskFaultFired();

// Every folder seems to be on this type of file system. 0 ends that.
void PretendFileSystem(unsigned magic);

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_SUPPORT_DISK_FAULT_DISK_FAULT_H_
