# The hash table in include/, for projects that find or fetch Assay.
_assay_import_headers(cuckoo_table)
