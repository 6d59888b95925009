//! Platform-specific spawning, measurement and termination of a process group.

use std::time::Duration;

#[cfg(unix)]
pub use unix::*;
#[cfg(not(unix))]
pub use windows::*;

/// The resource usage of a process. A field is `None` if the platform does not report it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceUsage {
    pub cpu_time: Option<Duration>,
    pub memory_bytes: Option<u64>,
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};
    use std::time::Duration;
    use std::{fs, io};

    use super::ResourceUsage;

    /// Configures `command` to start a new process group, which does not receive Ctrl-C, with a
    /// stack limit of `stack_bytes`, clamped to the hard limit.
    pub fn isolate_process(command: &mut Command, stack_bytes: Option<u64>) -> &mut Command {
        // A `pre_exec` hook also disables `vfork`, under which the child would inherit the parent's
        // peak memory usage.
        let hook = move || {
            if let Some(bytes) = stack_bytes {
                set_stack_limit(bytes);
            }
            Ok(())
        };
        // SAFETY: the hook makes only system calls, and so is safe between `fork` and `exec`.
        unsafe { command.process_group(0).pre_exec(hook) }
    }

    fn read_stack_limits() -> Option<libc::rlimit> {
        let mut limits = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointer is to a live `rlimit`.
        (unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limits) } == 0).then_some(limits)
    }

    /// Returns the stack limit that results from passing `requested_bytes` to [`isolate_process`].
    pub fn get_granted_stack_bytes(requested_bytes: u64) -> Option<u64> {
        Some(requested_bytes.min(read_stack_limits()?.rlim_max))
    }

    fn set_stack_limit(bytes: u64) {
        if let Some(mut limits) = read_stack_limits() {
            limits.rlim_cur = limits.rlim_max.min(bytes as libc::rlim_t);
            // SAFETY: the pointer is to a live `rlimit`.
            unsafe { libc::setrlimit(libc::RLIMIT_STACK, &limits) };
        }
    }

    /// Retries the system call `call` while it fails with `EINTR`.
    fn retry_on_interrupt(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
        while call() < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Blocks until `child` exits, without reaping it, so its PID stays reserved until
    /// [`reap_group`].
    pub fn wait_for_exit(child: &mut Child) -> io::Result<()> {
        // SAFETY: `siginfo_t` is plain data, for which all-zero bytes are valid.
        let mut info = unsafe { std::mem::zeroed::<libc::siginfo_t>() };
        let flags = libc::WEXITED | libc::WNOWAIT;
        // SAFETY: the pointer is to a live `siginfo_t`.
        retry_on_interrupt(|| unsafe { libc::waitid(libc::P_PID, child.id(), &mut info, flags) })
    }

    /// Kills the remaining members of the process group of `child`, then reaps `child`, which must
    /// have exited.
    pub fn reap_group(child: Child) -> io::Result<(ExitStatus, ResourceUsage)> {
        kill_group(child.id());
        let mut status = 0;
        // SAFETY: `rusage` is plain data, for which all-zero bytes are valid.
        let mut usage = unsafe { std::mem::zeroed::<libc::rusage>() };
        // SAFETY: both pointers are to live values of the right types.
        retry_on_interrupt(|| unsafe {
            libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage)
        })?;
        let to_duration =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32);
        let rss_unit_bytes = if cfg!(target_vendor = "apple") {
            1
        } else {
            1024
        };
        let usage = ResourceUsage {
            cpu_time: Some(to_duration(usage.ru_utime) + to_duration(usage.ru_stime)),
            memory_bytes: Some(usage.ru_maxrss as u64 * rss_unit_bytes),
        };
        Ok((ExitStatus::from_raw(status), usage))
    }

    /// Kills the process group of `leader_pid`, which must not have been reaped.
    pub fn kill_group(leader_pid: u32) {
        // SAFETY: the call takes no pointer, and the group was created by `isolate_process`.
        unsafe { libc::killpg(leader_pid as libc::pid_t, libc::SIGKILL) };
    }

    /// Returns the total CPU time of the running process `pid` and its descendants, and the largest
    /// resident set size among them. Both are 0 except on Linux.
    pub fn get_current_usage(pid: u32) -> ResourceUsage {
        let read_proc_file =
            |name: &str| fs::read_to_string(format!("/proc/{pid}/{name}")).unwrap_or_default();
        let status = read_proc_file("status");
        let mut rss_fields = status
            .split_whitespace()
            .skip_while(|&field| field != "VmRSS:");
        let kilobytes = rss_fields
            .nth(1)
            .and_then(|field| field.parse::<u64>().ok());
        let mut memory_bytes = 1024 * kilobytes.unwrap_or(0);

        // `utime`, `stime`, `cutime` and `cstime` are the 12th to 15th fields after the command
        // name, in ticks of 10 ms.
        let stat = read_proc_file("stat");
        let fields = stat
            .rsplit(')')
            .next()
            .unwrap_or_default()
            .split_whitespace();
        let ticks: u64 = fields.skip(11).take(4).flat_map(str::parse::<u64>).sum();
        let mut cpu_time = Duration::from_millis(10 * ticks);

        for child_pid in read_proc_file(&format!("task/{pid}/children"))
            .split_whitespace()
            .flat_map(str::parse)
        {
            let usage = get_current_usage(child_pid);
            cpu_time += usage.cpu_time.unwrap_or_default();
            memory_bytes = memory_bytes.max(usage.memory_bytes.unwrap_or(0));
        }
        ResourceUsage {
            cpu_time: Some(cpu_time),
            memory_bytes: Some(memory_bytes),
        }
    }
}

#[cfg(not(unix))]
mod windows {
    use std::io;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command, ExitStatus};

    use super::ResourceUsage;

    /// Ignores `_stack_bytes`: on Windows, the stack size is fixed at link time.
    pub fn isolate_process(command: &mut Command, _stack_bytes: Option<u64>) -> &mut Command {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP)
    }

    pub fn get_granted_stack_bytes(_requested_bytes: u64) -> Option<u64> {
        None
    }

    /// The handle in `child` keeps its PID from being reused.
    pub fn wait_for_exit(child: &mut Child) -> io::Result<()> {
        child.wait().map(drop)
    }

    pub fn reap_group(mut child: Child) -> io::Result<(ExitStatus, ResourceUsage)> {
        Ok((child.wait()?, ResourceUsage::default()))
    }

    pub fn kill_group(leader_pid: u32) {
        Command::new("taskkill")
            .args(["/F", "/T", "/PID", &leader_pid.to_string()])
            .output()
            .ok();
    }

    pub fn get_current_usage(_pid: u32) -> ResourceUsage {
        ResourceUsage::default()
    }
}
