# The built-in settings. Your own config.yaml needs only the keys that you change.
# docs/configuration.md describes each one.
version: 1
problem: flipboard
sets: []                      # empty: the problem's default sets
time_limit:                   # seconds of CPU; empty: the problem's own
memory_limit:                 # MiB; empty: the problem's own
compile_time_limit: 60
compile_memory_limit: 2048
isolation: auto
allow_read: []

languages:
  c:
    extensions: [.c]
    compile: gcc -std=gnu11 -O2 {link} -DONLINE_JUDGE -DBOJ -o {binary} {source} {extra_sources} -lm -pthread
    debug_compile: gcc -std=gnu11 -g -fsanitize=address,undefined -fno-omit-frame-pointer {link} -DONLINE_JUDGE -DBOJ -o {binary} {source} {extra_sources} -lm -pthread
    run: "{binary}"
    version: gcc --version
    flush: Call fflush(stdout) after printing and before reading.
    own_buffer: setv?buf|fdopen|fopen|freopen|\bread\s*\(
    install: Install gcc (apt install gcc, or xcode-select --install).
  cpp:
    extensions: [.cpp, .cc, .cxx, .c++]
    compile: g++ -std=gnu++20 -O2 {link} -DONLINE_JUDGE -DBOJ -idirafter {include} -o {binary} {source} {extra_sources} -pthread
    debug_compile: g++ -std=gnu++20 -g -fsanitize=address,undefined -fno-omit-frame-pointer {link} -DONLINE_JUDGE -DBOJ -idirafter {include} -o {binary} {source} {extra_sources} -pthread
    run: "{binary}"
    version: g++ --version
    flush: >-
      Write cout << flush (or endl), or call fflush(stdout), after printing and before reading.
      After cin.tie(nullptr), reading no longer flushes for you.
    own_buffer: setv?buf|fdopen|fopen|freopen|ofstream|\A(?=.*sync_with_stdio).*(\btie\s*\(|scanf|getchar|fgets|read\s*\()
    install: Install g++ (apt install g++, or xcode-select --install).
  python:
    extensions: [.py, .py3]
    compile: python3 -I -S -m py_compile {source}
    run: python3 {source}
    version: python3 --version
    env: {PYTHONHASHSEED: 0, OMP_NUM_THREADS: 1, OPENBLAS_NUM_THREADS: 1}
    allowance: {time_factor: 3, extra_seconds: 2, memory_factor: 2, extra_mib: 32, problems: [walk, disks]}
    flush: &python_flush Write print(..., flush=True), or call sys.stdout.flush(), before reading.
    own_buffer: &python_buffer open\s*\(\s*(1|sys\.stdout|["']/dev/stdout)|BufferedWriter|TextIOWrapper|reconfigure|sys\.stdout\s*=|BytesIO|StringIO
    install: Install Python 3 so that python3 is on PATH.
  pypy:
    extensions: [.py]         # Python claims it first: choose PyPy with --language pypy
    compile: pypy3 -I -S -m py_compile {source}
    run: pypy3 {source}
    version: pypy3 --version
    # PyPy sizes its nursery by the processor's cache, which would make memory differ by machine.
    env: {PYTHONHASHSEED: 0, PYPY_GC_NURSERY: 4MB}
    allowance: {time_factor: 3, extra_seconds: 2, memory_factor: 2, extra_mib: 128, problems: [walk, disks]}
    flush: *python_flush
    own_buffer: *python_buffer
    install: Install PyPy 3 (apt install pypy3, or brew install pypy3).
  java:
    extensions: [.java]
    compile: javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Duser.language=en -encoding UTF-8 -proc:none -d {folder} {source} {extra_sources}
    run: java -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xms32m -Xmn24m -Xmx{memory_mib}m -Xss{stack_mib}m -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=1 -DBOJ=1 -cp {folder} {main_class}
    version: java -version
    allowance: &jvm_allowance {time_factor: 2, extra_seconds: 1, memory_factor: 2, extra_mib: 16, problems: [walk, disks]}
    flush: &jvm_flush Call flush() on your PrintWriter or BufferedWriter after printing and before reading.
    own_buffer: &jvm_buffer '[wW]riter|OutputStream|PrintStream|out\.write'
    install: Install a JDK, version 11 or later (apt install default-jdk, or brew install openjdk).
  kotlin:
    extensions: [.kt]
    compile: kotlinc -J-Xmx1g -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Djava.io.tmpdir=. {source} {extra_sources} -include-runtime -d {binary}.jar
    run: java -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xms32m -Xmn24m -Xmx{memory_mib}m -Xss{stack_mib}m -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=1 -DBOJ=1 -jar {binary}.jar
    version: kotlinc -version
    allowance: *jvm_allowance
    flush: *jvm_flush
    own_buffer: *jvm_buffer
    install: Install Kotlin and a JDK (apt install kotlin, or brew install kotlin).
  rust:
    extensions: [.rs]
    compile: rustc --edition 2021 -O --crate-name main -o {binary} {source}
    run: "{binary}"
    version: rustc --version
    flush: Call flush() on standard output or your BufWriter (use std::io::Write) before reading.
    own_buffer: BufWriter|\bprint!|\bwrite!|write_all
    install: Install Rust (apt install rustc, or rustup).
  go:
    extensions: [.go]
    compile: go build -o {binary} {source} {extra_sources}
    run: "{binary}"
    version: go version
    env: {CGO_ENABLED: 0, GOTOOLCHAIN: local}
    flush: Call Flush() on your bufio.Writer after printing and before reading; defer is too late.
    own_buffer: bufio\.New(Read)?Writer
    install: Install Go (apt install golang-go, or brew install go).
  javascript:
    extensions: [.js, .mjs, .cjs]
    compile: node --check {source}
    run: node --stack-size={stack_kib} --max-old-space-size={memory_mib} {source}
    version: node --version
    allowance: {time_factor: 3, extra_seconds: 2, memory_factor: 2, problems: [walk, disks]}
    flush: Print with console.log or fs.writeSync(1, text) before you wait for input.
    own_buffer: cork\(|createWriteStream
    install: Install Node.js (apt install nodejs, or brew install node).
