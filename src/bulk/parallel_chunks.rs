//! Runs the bulk path on several threads.
//!
//! One thread reads, parses and answers a whole chunk, which keeps the chunk in one core's cache.
//! Ticket locks serialize the input and the scalar reader, and a reorder buffer orders the output.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::bulk::chunk_processor::{ChunkProcessor, SerialState};
use crate::bulk::solver::{AnswerWriter, BatchBuffers, BulkSolver};
use crate::input::chunks::{Chunk, Chunks, FileChunks, StreamState};
use crate::input::stream::CaseStream;
use crate::output::writer::Writer;
use crate::problem::error::PipelineError;
use crate::system::threads::Threads;
use crate::system::ticket_lock::{PanicGuard, ReorderBuffer, TicketLock};

/// The number of full-size chunks that amortize the start of one thread.
const CHUNKS_PER_THREAD: usize = 4;
/// An input of unknown length is processed on one thread for this many chunks.
const SINGLE_THREADED_CHUNK_COUNT: usize = 4;
/// Writing is serial, and is the bottleneck beyond this thread count.
const MAX_THREADS: usize = 4;
/// The capacity of the reorder buffer, in chunks.
const MAX_PENDING_CHUNKS: u64 = 8;
/// With more bytes of answers than this, a chunk waits for the earlier ones and writes directly.
const MAX_BUFFERED_BYTES: usize = 4 << 20;

struct InputState<'a, 'b> {
    chunks: &'a mut Chunks<'b>,
    /// The state after the latest chunk.
    stream_state: StreamState,
}

struct ChunkResult {
    /// The answers that have not been written yet.
    text: Vec<u8>,
    answered_count: u64,
    /// The state after this chunk.
    stream_state: StreamState,
    /// The error that follows the last answer.
    error: Option<PipelineError>,
}

struct OutputState<'a, 'b> {
    writer: &'a mut Writer<'b>,
    answered_count: &'a mut u64,
    /// Set by the chunk that ends the run.
    final_result: Option<Result<(), PipelineError>>,
}

struct SharedState<'a, 'b, 'c> {
    solver: &'a BulkSolver<'a>,
    threads: &'a Threads,
    next_ticket: AtomicU64,
    /// Set together with `final_result`, so that no thread starts another chunk.
    is_finished: AtomicBool,
    input: TicketLock<InputState<'a, 'b>>,
    /// Replaces `input` for a regular file, whose chunks can be read without a lock.
    file: Option<FileChunks>,
    /// `None` after an error or the end of the input.
    serial_state: TicketLock<Option<SerialState<'a>>>,
    output: ReorderBuffer<OutputState<'a, 'c>, ChunkResult>,
    /// Pool of output buffers, reused across chunks.
    buffer_pool: Mutex<Vec<Vec<u8>>>,
}

/// The output of the chunk for `ticket`. A write waits until all earlier chunks are written.
struct ChunkOutput<'a, 'b, 'c, 'd> {
    shared: &'a SharedState<'b, 'c, 'd>,
    ticket: u64,
}

impl Write for ChunkOutput<'_, '_, '_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write_bytes = |output: &mut OutputState| {
            if output.final_result.is_some() {
                return Err(io::Error::other("an earlier chunk has ended the run"));
            }
            output.writer.push(bytes);
            output.writer.flush().map(|()| bytes.len())
        };
        let consumer = &self.shared.output.consumer;
        let write_in_order = || consumer.run_and_keep_ticket(self.ticket, write_bytes);
        self.shared.threads.run_blocking(write_in_order)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write(&[]).map(drop)
    }
}

/// Answers `stream.cases` and then the rest of `stream`, and adds the number of answers written to
/// `answered_count`. An input error is stored in `stream` instead of being returned.
pub fn answer_stream(
    solver: &BulkSolver,
    stream: &mut CaseStream,
    writer: &mut Writer,
    answered_count: &mut u64,
) -> Result<(), PipelineError> {
    let out = &mut AnswerWriter {
        writer,
        answered_count,
    };
    let result = solver.answer_cases(&stream.cases, &mut BatchBuffers::default(), out);
    writer.flush().map_err(PipelineError::Write)?;
    if result.is_err() || !stream.is_readable() {
        return result;
    }
    let last_shape = stream.cases.iter_shapes().next_back();
    if let Some(shape_solver) = last_shape.and_then(|shape| solver.get_shape_solver(shape)) {
        stream.chunks.max_size = shape_solver.compute_max_chunk_size();
    }
    match answer_remaining_chunks(solver, stream, writer, answered_count) {
        Ok(()) => stream.close(None),
        Err(PipelineError::Input(error)) => stream.close(Some(error)),
        Err(error) => return Err(error),
    }
    Ok(())
}

fn answer_remaining_chunks(
    solver: &BulkSolver,
    stream: &mut CaseStream,
    writer: &mut Writer,
    answered_count: &mut u64,
) -> Result<(), PipelineError> {
    let threads = &solver.case_solver.solver.resources.threads;
    let bytes_per_thread = (CHUNKS_PER_THREAD * stream.chunks.max_size) as u64;
    let output = OutputState {
        writer,
        answered_count,
        final_result: None,
    };
    let shared = SharedState {
        solver,
        threads,
        next_ticket: AtomicU64::new(0),
        is_finished: AtomicBool::new(false),
        file: stream.chunks.take_file(),
        input: TicketLock::new(InputState {
            chunks: &mut stream.chunks,
            stream_state: StreamState::Ready,
        }),
        serial_state: TicketLock::new(Some(SerialState {
            reader: &mut stream.reader,
            layout: None,
        })),
        output: ReorderBuffer::new(output, MAX_PENDING_CHUNKS),
        buffer_pool: Mutex::default(),
    };
    let mut processors = vec![ChunkProcessor::default()];
    let amortized_thread_count = if let Some(file) = &shared.file {
        (file.length / bytes_per_thread) as usize
    } else {
        let has_more_chunks =
            (0..SINGLE_THREADED_CHUNK_COUNT).all(|_| shared.answer_next_chunk(&mut processors[0]));
        if has_more_chunks { MAX_THREADS } else { 1 }
    };
    if amortized_thread_count > 1 {
        let thread_count = amortized_thread_count
            .min(MAX_THREADS)
            .min(threads.get_count());
        processors.resize_with(thread_count, ChunkProcessor::default);
        for processor in &mut processors {
            processor.is_parallel = thread_count > 1;
        }
    }
    threads.for_each(processors.iter_mut(), |processor| {
        while shared.answer_next_chunk(processor) {}
    });
    let final_result = shared.output.consumer.into_inner().final_result;
    final_result.expect("the last chunk sets `final_result`")
}

impl SharedState<'_, '_, '_> {
    /// Returns `false` if no chunks remain.
    fn answer_next_chunk(&self, processor: &mut ChunkProcessor) -> bool {
        if self.is_finished.load(Relaxed) {
            return false;
        }
        let _guard = PanicGuard(|| {
            self.input.poison();
            self.serial_state.poison();
            self.output.consumer.poison();
        });
        let ticket = self.next_ticket.fetch_add(1, Relaxed);
        // A thread that waits lends its core to any search that an earlier chunk runs.
        let read_chunk = || self.read_chunk(ticket, &mut processor.chunk);
        let read_result = self.threads.run_blocking(read_chunk);
        let has_text = matches!(read_result, Ok(true));
        if has_text {
            processor.prepare_chunk(self.solver);
        }
        let stream_state = processor.chunk.state;
        let is_parsed = self.serial_state.run_in_order(ticket, |serial_state| {
            let Some(mut state) = serial_state.take().filter(|_| has_text) else {
                return false;
            };
            let is_valid = processor.parse_chunk(self.solver, &mut state);
            if is_valid && stream_state != StreamState::Ended {
                *serial_state = Some(state);
            }
            true
        });
        let mut result = ChunkResult {
            text: Vec::new(),
            answered_count: 0,
            stream_state,
            error: read_result.err().map(PipelineError::Read),
        };
        if is_parsed {
            self.answer_chunk(ticket, processor, &mut result);
        }
        self.threads
            .run_blocking(|| self.submit_result(ticket, result));
        stream_state != StreamState::Ended
    }

    fn answer_chunk(&self, ticket: u64, processor: &mut ChunkProcessor, result: &mut ChunkResult) {
        let output = &mut ChunkOutput {
            shared: self,
            ticket,
        };
        let mut writer = Writer::new(output);
        writer.buffer = self.buffer_pool.lock().unwrap().pop().unwrap_or_default();
        writer.buffer.clear();
        writer.flush_threshold = MAX_BUFFERED_BYTES;
        let out = &mut AnswerWriter {
            writer: &mut writer,
            answered_count: &mut result.answered_count,
        };
        result.error = processor.answer_cases(self.solver, out).err();
        result.text = writer.buffer;
    }

    fn submit_result(&self, ticket: u64, result: ChunkResult) {
        self.output
            .submit_result(ticket, result, |output, mut result| {
                if output.final_result.is_none() {
                    output.final_result = output.write_answers(&mut result);
                    let is_finished = output.final_result.is_some();
                    self.is_finished.store(is_finished, Relaxed);
                }
                self.buffer_pool.lock().unwrap().push(result.text);
            });
    }

    /// Reads the chunk for `ticket`. Returns `Ok(false)` if an earlier chunk has ended the run.
    fn read_chunk(&self, ticket: u64, chunk: &mut Chunk) -> io::Result<bool> {
        if let Some(file) = &self.file {
            return file.read_chunk(ticket, chunk).map(|()| true);
        }
        self.input.run_in_order(ticket, |input| {
            // The read may block indefinitely, so wait in case an earlier chunk ends the run.
            if input.stream_state == StreamState::Paused && !input.chunks.is_ready() {
                self.output.consumer.wait_for_ticket(ticket);
            }
            if input.stream_state == StreamState::Ended || self.is_finished.load(Relaxed) {
                return Ok(false);
            }
            // A read error leaves the state at `Ended`.
            input.stream_state = StreamState::Ended;
            input.chunks.read_chunk(chunk)?;
            input.stream_state = chunk.state;
            Ok(true)
        })
    }
}

impl OutputState<'_, '_> {
    /// Returns the final result if this chunk ends the run.
    fn write_answers(&mut self, result: &mut ChunkResult) -> Option<Result<(), PipelineError>> {
        self.writer.push(&result.text);
        let is_next_ready = result.stream_state == StreamState::Ready && result.error.is_none();
        let write_result = if is_next_ready {
            self.writer.write_aligned_blocks()
        } else {
            self.writer.flush()
        };
        if let Err(error) = write_result {
            return Some(Err(PipelineError::Write(error)));
        }
        *self.answered_count += result.answered_count;
        match result.error.take() {
            Some(error) => Some(Err(error)),
            None => (result.stream_state == StreamState::Ended).then_some(Ok(())),
        }
    }
}
