# conda env create -f environment.yml && conda activate bayeslab && bayeslab
name: bayeslab
channels:
  - conda-forge
dependencies:
  - python=3.12
  - anywidget>=0.9.13
  - chardet>=7.4
  - contourpy>=1.3
  - ipywidgets>=7.7
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - liac-arff>=2.5
  - markdown-it-py>=3
  - matplotlib>=3.10
  - mdit-py-plugins>=0.4
  - nh3>=0.2.18
  - numpy>=2.0
  - pandas>=2.2
  - python-calamine>=0.4
  - scikit-learn>=1.6
  - scipy>=1.13
  - voila>=0.5.8
  - pip
  - pip:
      - -e .
      - hypothesis>=6.100
      - mypy>=1.11
      - nbval>=0.11
      - notebook>=7
      - openpyxl>=3.1
      - pandas-stubs>=2.2
      - playwright>=1.48
      - psutil>=6
      - pytest>=8
      - pytest-xdist>=3.6
      - pyyaml>=6
      - ruff>=0.8
      - selenium>=4.25
      - statsmodels>=0.14
