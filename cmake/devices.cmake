# Embree and OpenCL.
