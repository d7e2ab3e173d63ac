;; What every test plugin has. A test appends the body of $behave, and the export of its world.
(import "rpc:plugin/data@1.1.0" "[resource-drop]session" (func $drop_session (param i32)))
(import "rpc:plugin/sinks@1.1.0" "[resource-drop]output" (func $drop_output (param i32)))
(import "rpc:plugin/sinks@1.1.0" "[method]output.bytes" (func $bytes (param i32 i32 i32 i32 i32)))
(import "rpc:plugin/sinks@1.1.0" "[method]output.database" (func $database (param i32 i32 i32 i32 i32)))
(import "rpc:plugin/sinks@1.1.0" "[method]byte-sink.write" (func $write (param i32 i32 i32 i32)))
(import "rpc:plugin/sinks@1.1.0" "[method]database.execute" (func $execute (param i32 i32 i32 i32)))
(import "rpc:plugin/sinks@1.1.0" "[method]output.parquet" (func $parquet (param i32 i32 i32 i32 i32)))
(import "rpc:plugin/sinks@1.1.0" "[method]parquet-table.append" (func $append (param i32 i32 i32 i32)))
(import "rpc:plugin/data@1.1.0" "[method]session.workloads" (func $workloads (param i32 i32)))
(import "rpc:plugin/data@1.1.0" "[method]workload.views" (func $views (param i32 i32 i32) (result i32)))
(import "rpc:plugin/data@1.1.0" "[method]workload.evaluate" (func $evaluate (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32)))
(import "rpc:plugin/logging@1.1.0" "log" (func $log (param i32 i32)))
(import "wasi:cli/environment@0.2.0" "get-environment" (func $environment (param i32)))
(import "wasi:cli/stdout@0.2.0" "get-stdout" (func $stdout (result i32)))
(import "wasi:io/streams@0.2.0" "[method]output-stream.blocking-write-and-flush" (func $print (param i32 i32 i32 i32)))
(import "wasi:io/streams@0.2.0" "[method]output-stream.subscribe" (func $writable (param i32) (result i32)))
(import "wasi:io/streams@0.2.0" "[resource-drop]output-stream" (func $drop_stream (param i32)))
(import "wasi:random/random@0.2.0" "get-random-u64" (func $random (result i64)))
(import "wasi:clocks/wall-clock@0.2.0" "now" (func $now (param i32)))
(import "wasi:filesystem/preopens@0.2.0" "get-directories" (func $directories (param i32)))
(import "wasi:sockets/tcp-create-socket@0.2.0" "create-tcp-socket" (func $socket (param i32 i32)))
(import "wasi:sockets/instance-network@0.2.0" "instance-network" (func $network (result i32)))
(import "wasi:sockets/tcp@0.2.0" "[method]tcp-socket.start-connect"
  (func $start_connect (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32)))
(import "wasi:sockets/tcp@0.2.0" "[method]tcp-socket.subscribe" (func $subscribe (param i32) (result i32)))
(import "wasi:io/poll@0.2.0" "[method]pollable.block" (func $block (param i32)))
(import "wasi:clocks/monotonic-clock@0.2.0" "subscribe-duration" (func $timer (param i64) (result i32)))

;; 0: the answer of the last host call. 16: the plugin's own result, which is ok. 1024: the test's text.
(memory (export "memory") 2)
(global $free (mut i32) (i32.const 8192))
(global $output (mut i32) (i32.const 0))
(global $session (mut i32) (i32.const 0))

(func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32)
  (global.get $free)
  (global.set $free (i32.and (i32.add (i32.add (global.get $free) (local.get 3)) (i32.const 7)) (i32.const -8))))

;; Makes the last answer the plugin's result, if it is an error.
(func $failed (result i32)
  (if (i32.load8_u (i32.const 0)) (then (memory.copy (i32.const 16) (i32.const 0) (i32.const 12))))
  (i32.load8_u (i32.const 0)))

;; Writes the text to the output, or with $named to the file of that name inside it.
(func $emit (param $named i32)
  (call $bytes (global.get $output) (local.get $named) (i32.const 1024) (global.get $length) (i32.const 0))
  (br_if 0 (call $failed))
  (call $write (i32.load (i32.const 4)) (i32.const 1024) (global.get $length) (i32.const 0)))

(func $run_as_sql
  (call $database (global.get $output) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0))
  (call $execute (i32.load (i32.const 4)) (i32.const 1024) (global.get $length) (i32.const 0))
  (drop (call $failed)))

;; Opens the output as a Parquet table, and lays out at 512 one column: a run of the text, $rows long.
(func $table_with_run (param $rows i32) (result i32)
  (i32.store (i32.const 512) (i32.const 1024)) (i32.store (i32.const 516) (i32.const 1))
  (i32.store (i32.const 520) (i32.const 3)) (i32.store (i32.const 524) (i32.const 544)) (i32.store (i32.const 528) (i32.const 1))
  (i32.store (i32.const 544) (i32.const 1024)) (i32.store (i32.const 548) (global.get $length)) (i32.store (i32.const 552) (local.get $rows))
  (call $parquet (global.get $output) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0))
  (i32.load (i32.const 4)))

(func $workload (result i32)
  (call $workloads (global.get $session) (i32.const 0))
  (i32.load (i32.load (i32.const 0))))

;; Connects to a port of 127.0.0.1, as far as it is allowed to.
(func $connect (param $port i32) (local $socket i32)
  (call $socket (i32.const 0) (i32.const 0))
  (br_if 0 (i32.load8_u (i32.const 0)))
  (local.set $socket (i32.load (i32.const 4)))
  (call $start_connect (local.get $socket) (call $network) (i32.const 0) (local.get $port)
    (i32.const 127) (i32.const 0) (i32.const 0) (i32.const 1)
    (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0))
  (call $block (call $subscribe (local.get $socket))))

(func (export "write-output") (param $session i32) (param $output i32) (param i32 i32) (result i32)
  (global.set $session (local.get $session))
  (global.set $output (local.get $output))
  (call $behave)
  (call $drop_session (local.get $session))
  (call $drop_output (local.get $output))
  (i32.const 16))

(func (export "needs-collected") (param $session i32) (param i32 i32) (result i32)
  (call $drop_session (local.get $session))
  (i32.const 16))

(func (export "analyze") (param $session i32) (param i32 i32 i32 i32 i32) (result i32)
  (call $behave)
  (call $drop_session (local.get $session))
  (i32.const 16))
