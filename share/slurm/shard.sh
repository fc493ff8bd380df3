#!/bin/sh
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard, of the experiment as it was when submitted. If Slurm starts it again, it runs only the
# cases that are missing.
cd @FOLDER@ || exit
export ASSAY_PLUGIN_PATH=@PLUGIN_PATH@
exec @RUN@ --resume \
  --shard "$SLURM_ARRAY_TASK_ID/"@COUNT@ -o @SHARDS@/"$SLURM_ARRAY_TASK_ID.h5" \
  --submitted /dev/stdin <<'END'
@SNAPSHOT@
END
