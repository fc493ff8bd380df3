/* The boundary between the host and a plugin. C++ authors include <assay/plugin.hpp> instead.
 *
 * A plugin exports one symbol, assay_plugin_entry. Structs that start with `size` grow only at the
 * end: set it to their sizeof, and the other side takes members past it as absent. No exception
 * may cross. Strings are UTF-8. Lists end with NULL, and a NULL list is empty. Every call, in
 * either direction, is made on the thread that loaded the plugin. */
#ifndef ASSAY_ABI_H
#define ASSAY_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ASSAY_ABI_VERSION 1
#define ASSAY_MAX_RANK 8

typedef int32_t assay_status;
enum {
  ASSAY_OK = 0,
  ASSAY_WRONG = 1,      /* the output failed verification */
  ASSAY_INFEASIBLE = 2, /* the algorithm gave up within its stated limits */
  ASSAY_SKIPPED = 3,    /* these parameters are not supported, or would not fit in memory */
  ASSAY_ERROR = 4
};

/* assay_value.type and assay_parameter.type */
enum {
  ASSAY_UNSET = 0,
  ASSAY_INTEGER = 1,
  ASSAY_REAL = 2,
  ASSAY_BOOLEAN = 3, /* 0 or 1, in `integer` */
  ASSAY_TEXT = 4,
  ASSAY_LIST = 5 /* parameters only: the value is ASSAY_TEXT, its items joined by commas */
};

typedef struct assay_value {
  uint32_t type;
  int64_t integer;
  double real;
  const char* text;
} assay_value;

/* assay_array.element: the kind in the high byte, the size in bytes in the low one */
enum {
  ASSAY_INT8 = 0x101,
  ASSAY_INT16 = 0x102,
  ASSAY_INT32 = 0x104,
  ASSAY_INT64 = 0x108,
  ASSAY_UINT8 = 0x201,
  ASSAY_UINT16 = 0x202,
  ASSAY_UINT32 = 0x204,
  ASSAY_UINT64 = 0x208,
  ASSAY_FLOAT16 = 0x302,
  ASSAY_FLOAT32 = 0x304,
  ASSAY_FLOAT64 = 0x308,
  ASSAY_BFLOAT16 = 0x402,
  ASSAY_FLOAT8_E4M3 = 0x501, /* without infinities: "e4m3fn" */
  ASSAY_FLOAT8_E5M2 = 0x601,
  ASSAY_COMPLEX64 = 0x708, /* the real part, then the imaginary one */
  ASSAY_COMPLEX128 = 0x710,
  ASSAY_BOOL = 0x801 /* 0 or 1 */
};

/* assay_array.role */
enum {
  ASSAY_INPUT = 1,   /* filled by the workload, and copied to the variant just before run */
  ASSAY_OUTPUT = 2,  /* poisoned before reset, and copied to the workload for verify */
  ASSAY_SCRATCH = 3, /* a variant's own: starts as poison, and is never copied or saved */
  ASSAY_IN_OUT = 4   /* an input and an output of one name, which for the variant are one array */
};

/* assay_array.flags */
enum {
  ASSAY_MAY_HOLD_NAN = 1, /* without it, a NaN in an output makes the case wrong */
  ASSAY_CHECK_ONLY = 2, /* serves verification alone: any step may write it, and copies are free */
  ASSAY_ON_HOST = 4,    /* stays in host memory, also in a CUDA variant's steps */
  ASSAY_ALL_CHUNKS = 8, /* serves every chunk, so it is copied and poisoned only for the first */
  ASSAY_RUN_ONLY = 16,  /* an output that after_run and collect may not fill */
  /* An output whose first side is only room. Run says how much of it is used: with set_length, or
   * in the output "<name>.length", one ASSAY_UINT64 that the host makes. Verify sees that much. */
  ASSAY_VARIABLE_LENGTH = 32,
  /* The same, but given a length beyond the room, the host moves it to more room and runs again. */
  ASSAY_MAY_GROW = 64,
  ASSAY_DERIVED = 128, /* an input that follows from others, so that no file may replace it */
  /* An output with a reference. If zeros or one fixed answer would pass, the case is skipped. */
  ASSAY_REFUSE_WEAK = 256
};

/* A dense, row-major array, aligned to 64 bytes. The host owns it until the case ends. The workload
 * and the variant each have a copy, and each copy keeps its address unless it grows. */
typedef struct assay_array {
  uint32_t element;
  uint32_t role;
  uint32_t flags;
  uint32_t rank;
  int64_t shape[ASSAY_MAX_RANK];
  void* data; /* device memory in a CUDA variant's steps, host memory everywhere else */
} assay_array;

/* One launch of a CUDA kernel that the host has compiled. */
typedef struct assay_launch {
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes; /* beyond what the kernel declares */
  uint32_t count;        /* of the arguments */
  void** arguments;      /* the address of each */
  const uint32_t* sizes; /* and its size in bytes */
} assay_launch;

/* assay_layer.kind */
enum {
  ASSAY_LABELS = 1, /* an image of integers, rows x columns, from the top */
  ASSAY_FIELD = 2,  /* likewise of any real numbers, with a colour scale */
  ASSAY_POINTS = 3  /* n x 2 or n x 3; on an image, the column and the row */
};

/* Something for the studio to draw, from host memory. Layers with one title share a panel. */
typedef struct assay_layer {
  uint32_t size;
  uint32_t kind;
  const char* title;
  assay_array values;   /* only the element, the rank of 2, the shape and the data count */
  assay_array headings; /* of points, in the same shape; or with a rank of 0 */
  double low;           /* with high, a field's scale or the points' box; if equal, as they span */
  double high;
  double edges[4];           /* of a field: left, right, top and bottom; or zeros */
  const char* file;          /* the parameter that takes edited points as CSV, or NULL */
  const char* file_settings; /* that such a file needs, as the inside of a mapping, or NULL */
} assay_layer;

/* The case being run, and the host's services. Valid until the case's destroy calls return.
 * A service that fails leaves its reason as the message: return its status to pass that on. */
typedef struct assay_case assay_case;
struct assay_case {
  uint32_t size;
  int32_t gpu;     /* the CUDA ordinal in a CUDA variant's steps, otherwise -1 */
  void* stream;    /* a blocking cudaStream_t in a CUDA variant's steps, otherwise NULL */
  uint64_t seed;   /* of the draw whose inputs this step can see */
  uint64_t sample; /* 0 before sampling, then from 1; an untimed run repeats the last number */
  void* host;      /* private to the host */

  /* Text stays valid until the parameter is set or the case ends. */
  assay_status (*get_parameter)(assay_case*, const char* name, assay_value* value);
  /* Records the value in effect. Legal in the workload's resolve and setup. */
  assay_status (*set_parameter)(assay_case*, const char* name, const assay_value* value);
  /* Allocates the array described and sets its `data`. Legal in setup. Inputs start as zeros.
   * In redraw, it gives the array that setup made, as it is. */
  assay_status (*make_array)(assay_case*, const char* name, assay_array* array);
  /* Of an ASSAY_IN_OUT array, gives the input if `role` is ASSAY_INPUT, and else the output.
   * In reference, an output is room for the right answer, of the `element` asked for, and starts as
   * zeros. With an `element` of 0 it is only described. */
  assay_status (*get_array)(assay_case*, const char* name, assay_array* array);
  /* The metric must be declared. Repeated reports are combined as its declaration says. */
  assay_status (*report_metric)(assay_case*, const char* name, double value);
  /* What one run processes. Zero leaves a figure as it was. */
  assay_status (*declare_work)(assay_case*, double items, double bytes, double operations);
  /* Legal in run. A phase lasts until the next one begins or the run ends. */
  assay_status (*begin_phase)(assay_case*, const char* name);
  /* Why the step is about to fail. The host copies the text. */
  void (*set_message)(assay_case*, const char* text);
  const char* (*get_message)(assay_case*);
  /* Legal in after_run. Adds to a phase of that run, for a variant that keeps its own time. */
  assay_status (*report_phase)(assay_case*, const char* name, double seconds);

  double run_s;      /* in after_run, that run's time; in write_files, the median; otherwise 0 */
  double upload_s;   /* in write_files, the time of the host's copies to the GPU; otherwise 0 */
  double download_s; /* likewise, from the GPU */
  int32_t is_tool;   /* 1 if the case runs once, from the command line, rather than in a sweep */

  uint64_t sweep_id; /* random, and the same in all cases of one sweep; 0 in a tool */

  /* The case reads this file, which no input path names. If it changes, the sweep cannot resume.
   * Fails if the file is to be written. */
  assay_status (*note_input)(assay_case*, const char* path);

  uint64_t draw; /* the number of that draw; 0 has the case's own seed */
  /* Legal in run and reference, for an output of variable length. */
  assay_status (*set_length)(assay_case*, const char* name, uint64_t length);

  /* The case will write this file, which no output path names. Makes its folder. Fails if the file
   * is read, or if another case writes it, unless both give the same `contents`, other than "". */
  assay_status (*note_output)(assay_case*, const char* path, const char* contents);

  /* Legal in the workload's setup. For a variant that asks for this array, get_array fails with
   * ASSAY_SKIPPED and the reason. The array need not exist. */
  assay_status (*withhold)(assay_case*, const char* name, const char* reason);

  /* The name of each array in turn, from 0, and then NULL. */
  const char* (*array_name)(assay_case*, uint32_t index);
  /* Legal in run. This output's answer is not in the host's array, but in the same kind of memory
   * and layout at `data`. That must stay as it is until the next reset, or destroy. */
  assay_status (*give_output)(assay_case*, const char* name, void* data);
  /* Legal in reference. An element passes within absolute + relative * |the right one|. */
  assay_status (*set_tolerance)(assay_case*, const char* name, double relative, double absolute);
  /* Legal in reference. Each of the output's numbers, of which a complex element
   * has two, may be off by this much more. The host copies them. */
  assay_status (*add_tolerance)(assay_case*, const char* name, const double* each, uint64_t count);
  /* The host fills an input from a file after setup and redraw, if the experiment names one. This
   * gives the workload the file's array beforehand, as the `element` asked for, or with 0 only
   * describes it. `role` is 0 if there is no such file. */
  assay_status (*get_file_input)(assay_case*, const char* name, assay_array* array);

  /* Legal in the steps of a variant that names a kernel's source. Gives an extern "C" function of
   * that source: its address, or in a CUDA variant its CUfunction. Valid until destroy returns. */
  assay_status (*get_function)(assay_case*, const char* name, void** function);
  /* Likewise, in a CUDA variant. Enqueues that function on `stream`. Fails with ASSAY_SKIPPED if
   * the GPU lacks the threads, registers or shared memory for such a launch. */
  assay_status (*launch)(assay_case*, const char* name, const assay_launch*);

  /* Of the operations that are declared, if it is not that of the largest input: "float64",
   * "float32", "tf32", "float16", "bfloat16", "float8", "int8" or "integer". */
  assay_status (*declare_precision)(assay_case*, const char* precision);

  /* Legal in show. The host copies what it needs. */
  assay_status (*add_layer)(assay_case*, const assay_layer*);

  /* Adds this to the message of a case that ends well, unless it is there. The host copies it. */
  assay_status (*add_remark)(assay_case*, const char* text);
};

/* `*state` starts as NULL. If setup leaves anything else there, even on failure, the host passes
 * it to destroy: when the case ends, or before it sets the workload up for another draw. */
typedef assay_status (*assay_setup)(assay_case*, void** state);
typedef assay_status (*assay_step)(assay_case*, void* state);
typedef void (*assay_destroy)(void* state);

/* assay_parameter.flags */
enum {
  ASSAY_INPUT_PATH = 1,
  ASSAY_OUTPUT_PATH = 2,
  ASSAY_POSITIONAL = 4,   /* as a tool, may be given without its flag, in declaration order */
  ASSAY_FOLDER = 8,       /* a path that, unless given, is the folder from which paths start */
  ASSAY_OUTPUT_NAME = 16, /* takes placeholders like an output path, but stays relative */
  ASSAY_THREADS = 32,     /* an integer whose 0 the host replaces with the number of usable cores */
  ASSAY_STEM = 64,        /* a path that is only the start of the files' names */
  ASSAY_SHARED = 128,     /* an output that several cases may write */
  ASSAY_INPUT_NAME = 256, /* of a file to read, within the input folder */
  ASSAY_PER_VARIANT = 512, /* has an effect only on the variants that list it in `uses` */
  ASSAY_STEPS = 1024,      /* an integer that counts the steps of a run, for the studio's display */
  ASSAY_RESTARTS = 2048    /* when the studio changes it, what is `carried` starts afresh */
};

typedef struct assay_parameter {
  uint32_t size;
  uint32_t type;
  uint32_t flags;
  const char* name;
  const char* help;
  assay_value default_value; /* this and the inclusive limits may be ASSAY_UNSET */
  assay_value minimum;
  assay_value maximum;
  const char* const* choices;
  const char* alternative;  /* a parameter that may not be given together with this one, or NULL */
  const char* const* needs; /* if any, it has an effect only when one of these is given */
  const char* ending;       /* that a stem may be given with, such as ".nc", or NULL */
} assay_parameter;

/* assay_metric.combine */
enum { ASSAY_MEAN = 0, ASSAY_LARGEST = 1 };

typedef struct assay_metric {
  uint32_t size;
  uint32_t combine;
  const char* name;
  const char* help;
  const char* units;
} assay_metric;

/* An array that an experiment may save. */
typedef struct assay_output {
  uint32_t size;
  const char* name;
  const char* help;
} assay_output;

/* assay_variant.flags */
enum {
  ASSAY_PREFERRED = 1, /* what "cpu" or "cuda" alone selects; at most one per device */
  ASSAY_GATED = 2,     /* run only enqueues work, so launch latency can be kept out of its time */
  ASSAY_BASELINE = 4,  /* of experiments that name none; the last such variant counts */
  ASSAY_ISOLATED = 8 /* it may change its process for good, so no later case of a sweep uses that */
};

/* One way to solve the problem. Only run is required, and only run is timed. */
typedef struct assay_variant {
  uint32_t size;
  uint32_t flags;
  const char* name; /* "cpu.<idea>" or "cuda.<idea>" */
  const char* help;
  const char* const* ignored; /* parameters that have no effect on it */
  assay_setup setup;          /* once, after the workload's setup */
  assay_step reset;           /* before every run */
  assay_step run;
  assay_step collect; /* between a run and verify, to derive further outputs */
  assay_destroy destroy;
  assay_step after_run; /* after every run, once its work is done and its time known */
  /* Those of these that its own library declares become ASSAY_PER_VARIANT. An added variant whose
   * list is NULL is taken to use all of the workload's. */
  const char* const* uses;
  /* Optional: a source file that the host compiles for each case, with a macro for each parameter
   * in `uses` and `constants`. A relative path starts beside the library, or if there is no such
   * file, beside the file `kernel_named_in`. */
  const char* kernel;
  const char* kernel_named_in;
  const char* const* constants;
} assay_variant;

/* The problem and its variants. It and all that it points to live as long as the library. */
typedef struct assay_plugin {
  uint32_t abi_version;
  uint32_t size;
  const char* name;
  const char* help;
  const char* compiler;
  const char* compiler_flags;
  const assay_parameter* const* parameters;
  const assay_metric* const* metrics;
  const assay_output* const* outputs;
  const assay_variant* const* variants;
  assay_status (*resolve)(assay_case*); /* optional and cheap: settles the parameters in effect */
  assay_setup setup;                    /* builds the inputs from the seed */
  assay_step verify;                    /* this, reference or both */
  assay_step write_files;               /* optional: once, after the last verify has passed */
  assay_destroy destroy;                /* optional */
  /* Optional, and for a tool only: called after each verified run. If it refills the inputs and
   * sets *more, they are run and verified too, and the times add up. */
  assay_status (*next_chunk)(assay_case*, void* state, int32_t* more);
  /* Small and awkward cases for `runner check`. Each is the inside of a `sweep` mapping, as in
   * "rows: [1, 33], columns: 7". */
  const char* const* checks;
  /* If not NULL, the library only adds to the plugin of this name: its variants, and any
   * parameters, metrics, outputs and checks of its own. It has no name and no workload steps. */
  const char* extends;
  /* Optional: refills the inputs for the seed, but for those that a variant may prepare from.
   * Without it, each draw destroys the workload and sets it up again. */
  assay_step redraw;
  /* Writes the right answer to the outputs. The host then compares the variant's with it. */
  assay_step reference;
  const char* const* sources; /* of a script: its own file, then the user's others that it runs */
  assay_step show;            /* optional, for the studio: draws the inputs and the outputs */
  /* An output's name, then an input's, and so on. The studio then runs a variant again and again,
   * and each of those outputs becomes that input. */
  const char* const* carried;
  const char* showcase; /* settings that the studio starts with, as in "rows: 64, columns: 7" */
} assay_plugin;

/* NULL means that the plugin could not describe itself. */
__attribute__((visibility("default"))) const assay_plugin* assay_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif
